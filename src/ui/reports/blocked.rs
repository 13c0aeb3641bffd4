//! `/ungag` with no name: the players whom someone has blocked.

use crate::model::{Handle, PlayerId};
use crate::ui::document::{Block, Column, Document, Span, Table, TableRow};
use crate::ui::{Action, Report};

/// A player has no name here if they have been erased or pruned.
pub struct Blocked(pub Vec<(PlayerId, Option<Handle>)>);

impl Report for Blocked {
    fn document(&self) -> Document {
        let mut document = Document::titled("Blocked players");
        let row = |&(id, handle): &(PlayerId, Option<Handle>)| {
            let name = handle.map_or("A guest who has gone".into(), |it| it.to_string());
            let unblock = Action::with_command("Unblock", format!("ungag {}", id.0));
            TableRow::new([name.into(), Span::Action(unblock).into()])
        };
        document.add(if self.0.is_empty() {
            Block::Paragraph("You have blocked nobody.".into())
        } else {
            Block::Table(Table {
                columns: vec![Column::left("Name"), Column::right("")],
                rows: self.0.iter().map(row).collect(),
            })
        });
        document
    }
}
