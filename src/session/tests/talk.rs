use super::*;
use crate::door_kind::DoorKind;
use crate::hub::{Entrance, Seat, SignIn};

#[test]
fn the_talk_key_says_whom_it_is_for() {
    let (mut rig, mut ada) = alone();
    let bob = Bot::new(&mut rig, "bob");
    rig.advance(ms(1000));
    assert_eq!(ada.prompt(&mut rig, "c"), "> Shout to the hall:");
    assert_shows(
        &ada.pause_and_press(&mut rig, "hello\r"),
        "You shout: hello",
    );
    assert_eq!(bob.event(&mut rig, "shout").unwrap()["text"], "hello");
    ada.press(&mut rig, "/watch bob\r");
    rig.advance(ms(1000));
    assert_eq!(ada.prompt(&mut rig, "c"), "> Say to the game:");
    // A command there is a command, and is not said.
    assert_shows(&ada.press(&mut rig, "/race\r"), "LOBBY");
    assert_eq!(bob.event(&mut rig, "say"), None);
    rig.advance(ms(1000));
    assert_eq!(ada.prompt(&mut rig, "c"), "> Say to the race:");
}

#[test]
fn a_reply_goes_to_the_player_and_not_to_whoever_has_their_name_now() {
    let mut rig = Rig::new("");
    let [ada, bob, eve] = ["ada", "bob", "eve"].map(|name| Bot::new(&mut rig, name));
    assert_eq!(ada.ask(&mut rig, "/reply hi")["code"], "not_found");
    bob.ask(&mut rig, "/tell ada psst");
    bob.ask(&mut rig, "/name robert");
    eve.ask(&mut rig, "/name bob");
    assert_eq!(
        ada.ask(&mut rig, "/reply yes?")["message"],
        "You tell ~robert: yes?"
    );
    assert_eq!(bob.event(&mut rig, "tell").unwrap()["text"], "yes?");
    rig.disconnect(bob.0);
    assert_eq!(ada.ask(&mut rig, "/reply hi")["code"], "not_found");
}

#[test]
fn a_newcomer_sees_the_last_shouts_and_can_scroll_back_through_them() {
    let mut rig = Rig::new("");
    let [bob, eve] = ["bob", "eve"].map(|name| Bot::new(&mut rig, name));
    for bot in [bob, eve] {
        bot.ask(&mut rig, "wasd");
    }
    for number in 0..40 {
        bob.ask(&mut rig, &format!("/shout number {number}."));
        rig.advance(ms(1000));
    }
    eve.ask(&mut rig, "/shout forget me");
    eve.ask(&mut rig, "/forget eve");
    let mut ada = Person::new(&mut rig, "ada", (80, 24));
    let first = ada.press(&mut rig, "");
    assert_shows(&first, " ~bob shouts: number 39.");
    assert_lacks(&first, "forget me");
    let time = first
        .lines()
        .find(|row| row.contains("number 39."))
        .unwrap();
    assert_eq!(&time[2..3], ":");

    assert_lacks(&ada.press(&mut rig, "\x1b[5~"), "number 0.");
    assert_shows(&ada.press(&mut rig, "\x1b[5~\x1b[5~"), "number 0.");
    assert_lacks(&ada.press(&mut rig, "\x1b[B"), "number 0.");
}

#[test]
fn no_padding_makes_a_message_pass_for_the_servers() {
    const FORGED: &str = "* From the operator";
    for (columns, display) in [
        (80, "/screen"),
        (40, "/screen"),
        (120, "/screen"),
        (80, "/plain"),
        (80, "/messages"),
    ] {
        let mut rig = Rig::new(NO_LIMIT);
        let mut ada = Person::new(&mut rig, "ada", (columns, 30));
        let eve = Bot::new(&mut rig, "eve");
        for padding in 15..75 {
            eve.ask(
                &mut rig,
                &format!("/shout {} {FORGED}: hi", ".".repeat(padding)),
            );
            rig.advance(ms(1000));
            let screen = ada.press(&mut rig, &format!("{display}\r"));
            let true_start = screen.find("~eve:").or(screen.find("~eve shouts")).unwrap();
            let true_start = screen[..true_start].rsplit('\n').next().unwrap().len();
            assert!(
                screen
                    .lines()
                    .all(|row| row.find(FORGED).is_none_or(|at| at > true_start)),
                "{screen}"
            );
        }
    }
}

#[test]
fn a_racer_can_answer_a_watcher() {
    let mut rig = Rig::new(NO_LIMIT);
    let [ada, bob] = ["ada", "bob"].map(|name| Bot::new(&mut rig, name));
    ada.ask(&mut rig, "/race solver easy");
    bob.ask(&mut rig, "/watch ada");
    ada.ask(&mut rig, "/say thanks");
    assert_eq!(bob.event(&mut rig, "say").unwrap()["text"], "thanks");
}

#[test]
fn a_tell_is_delivered_or_refused() {
    let mut rig = Rig::new(NO_LIMIT);
    // This player has no session, and so never reads their mail.
    let entrance = Entrance::new(DoorKind::Telnet, [127, 0, 0, 1].into());
    let reader = Seat::take(rig.hub.clone(), entrance, SignIn::Anonymous, rig.now).unwrap();
    let line = format!("/tell {} hi", reader.player(|it| it.handle().name).unwrap());
    let ada = Bot::new(&mut rig, "ada");
    let mut acknowledged = 0;
    for _ in 0..90 {
        acknowledged += usize::from(ada.ask(&mut rig, &line)["type"] == "ok");
        rig.advance(ms(1000));
    }
    let arrived = reader.visit(|hall, me| hall.collect_mail(me)).unwrap();
    assert_eq!((acknowledged, arrived.len()), (64, 64));
}

#[test]
fn a_blocked_players_lines_leave_the_screen_and_so_do_tells_at_signing_out() {
    let (mut rig, mut ada) = alone();
    let [bob, eve] = ["bob", "eve"].map(|name| Bot::new(&mut rig, name));
    eve.ask(&mut rig, "/tell ada rude");
    assert_shows(&ada.press(&mut rig, "/board\r"), "rude");
    ada.press(&mut rig, "/block eve\r");
    assert_lacks(&ada.press(&mut rig, "/board\r"), "rude");
    bob.ask(&mut rig, "/tell ada psst");
    assert_shows(&ada.press(&mut rig, "/board\r"), "psst");
    ada.press(&mut rig, "/logout\r");
    assert_lacks(&ada.press(&mut rig, "/messages\r"), "psst");
}

#[test]
fn a_block_is_listed_and_can_be_lifted_after_its_player_is_erased() {
    let mut rig = Rig::new("");
    let [ada, eve] = ["ada", "eve"].map(|name| Bot::new(&mut rig, name));
    ada.ask(&mut rig, "/block eve");
    assert_shows(text(&ada.ask(&mut rig, "/unblock")["text"]), "~eve");
    eve.ask(&mut rig, "/forget eve");
    let list = ada.ask(&mut rig, "/unblock")["text"].take();
    let (_, command) = text(&list).split_once("A guest who has gone").unwrap();
    assert_eq!(ada.ask(&mut rig, command.trim())["type"], "ok");
    assert_shows(text(&ada.ask(&mut rig, "/unblock")["text"]), "nobody");
}
