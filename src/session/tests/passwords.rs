//! New passwords and erasing, on connections that others could read.

use super::*;

fn far_away(rig: &mut Rig, size: (usize, usize)) -> Person {
    Person::from(rig, [192, 0, 2, 1].into(), "ada", size)
}

/// The password on the screen, wherever its line has wrapped.
fn shown_password(screen: &str) -> String {
    let is_password = |word: &&str| word.split('-').map(str::len).eq([5; 4]);
    let found = screen.split_whitespace().find(is_password);
    found.unwrap_or_else(|| panic!("{screen}")).into()
}

#[test]
fn over_telnet_the_server_makes_the_password_and_has_it_typed_back() {
    for size in [(80, 24), (40, 20)] {
        let mut rig = Rig::new(NO_LIMIT);
        let mut ada = far_away(&mut rig, size);
        let first = shown_password(&ada.press(&mut rig, "/register ada\r"));
        assert_eq!(shown_password(&ada.press(&mut rig, "hunter22\r")), first);
        let done = ada.press(&mut rig, &format!("{first}\r"));
        assert_shows(&done, "registered");
        assert_lacks(&done, &first);

        let second = shown_password(&ada.press(&mut rig, &format!("/password\r{first}\r")));
        assert_shows(&ada.press(&mut rig, &format!("{second}\r")), "is changed");
        assert_lacks(&ada.press(&mut rig, "/\x1b[A"), &second);
        let bot = Bot::new(&mut rig, "bot");
        bot.refused(&mut rig, &format!("/login ada {first}"), "not_allowed");
        assert_eq!(
            bot.ask(&mut rig, &format!("/login ada {second}"))["name"],
            "ada"
        );
    }
}

#[test]
fn a_given_password_is_taken_anywhere_and_on_loopback_one_is_asked_for() {
    let mut rig = Rig::new(NO_LIMIT);
    let screen = far_away(&mut rig, (80, 24)).press(&mut rig, "/register ada hunter22\r");
    assert_shows(&screen, "not encrypted");
    let mut bob = Person::new(&mut rig, "bob", (80, 24));
    assert_shows(&bob.press(&mut rig, "/register bob\r"), "Choose a password");
}

#[test]
fn a_link_code_cannot_erase_an_account_and_a_person_is_asked_first() {
    let mut rig = Rig::new(NO_LIMIT);
    let owner = Bot::new(&mut rig, "ada");
    owner.ask(&mut rig, "/register ada hunter22");
    let code = owner.ask(&mut rig, "/link")["code"].take();
    let thief = Bot::new(&mut rig, "thief");
    thief.ask(&mut rig, &format!("/resume {}", text(&code)));
    assert_shows(
        &thief.refused(&mut rig, "/forget ada", "not_allowed"),
        "password",
    );

    let code = thief.ask(&mut rig, "/link")["code"].take();
    let mut person = Person::new(&mut rig, "person", (80, 24));
    person.press(&mut rig, &format!("/resume {}\r", text(&code)));
    assert_shows(
        &person.press(&mut rig, "/forget ada\rguess1\r"),
        "Wrong password",
    );
    assert_shows(&person.press(&mut rig, "hunter22\r"), "cannot be undone");
    assert_shows(
        &person.pause_and_press(&mut rig, "n/whoami\r"),
        "You are ada, registered",
    );
    person.press(&mut rig, "/forget ada\rhunter22\r");
    assert_shows(&person.pause_and_press(&mut rig, "y"), "ada is erased");
}
