//! Names of any length, in the files that find them by offsets.

use crate::span::write::{Editor, stored_name};
use crate::ta::{Model, Script};
use crate::{ByteOrder, Result, Span, TextEncoding};

/// `users` are the offsets that lead to names. The others are tracked already.
fn rename(mut editor: Editor, users: &[usize], span: Span, name: &str) -> Option<Result<Vec<u8>>> {
    let start = usize::try_from(span.start).ok()?;
    let is_user = |&at: &usize| editor.track(at, 0) == Some(start);
    let users: Vec<_> = users.iter().copied().filter(is_user).collect();
    let part = start..start + memchr::memchr(0, editor.bytes.get(start..)?)? + 1;
    users.first()?;
    Some(stored_name(name, TextEncoding::WINDOWS_1252).and_then(|mut stored| {
        stored.push(0);
        if editor.is_one_part(&part) {
            editor.splice(part, &stored)?;
        } else {
            // Something else uses the old name's bytes.
            let end = editor.append(&stored)?;
            users.iter().for_each(|&at| editor.set_word(at, end as u32));
        }
        Ok(editor.bytes)
    }))
}

/// A 3DO with `name` in place of the piece's or texture's name that starts at `span`. `None` if
/// none does, or the file cannot be read. Other copies of the old name stay.
pub fn rename_in_model(file: &[u8], span: Span, name: &str) -> Option<Result<Vec<u8>>> {
    let (mut editor, mut users) = (Editor::new(file.to_vec(), ByteOrder::Little), Vec::new());
    for piece in Model::parse(file).ok()?.pieces {
        let at = piece.span.start as usize;
        users.push(at + 28);
        for field in [36, 40, 44, 48] {
            editor.track(at + field, 0);
        }
        for primitive in &piece.primitives {
            editor.track(primitive.span.start as usize + 12, 0);
            users.push(primitive.span.start as usize + 16);
        }
    }
    rename(editor, &users, span, name)
}

/// A COB with `name` in place of the script's, piece's or sound's name that starts at `span`.
/// `None` if none does, or the file cannot be read.
pub fn rename_in_script(file: &[u8], span: Span, name: &str) -> Option<Result<Vec<u8>>> {
    let Script { routines, pieces, sounds, version, .. } = Script::parse(file).ok()?;
    let (mut editor, mut users) = (Editor::new(file.to_vec(), ByteOrder::Little), Vec::new());
    let tables = [(24, 0), (28, routines.len()), (32, pieces.len()), (36, 0), (40, 0)];
    for (field, names) in tables.into_iter().chain((version == 6).then_some((44, sounds.len()))) {
        let table = editor.track(field, 0);
        users.extend(table.into_iter().flat_map(|at| (at..).step_by(4).take(names)));
    }
    rename(editor, &users, span, name)
}
