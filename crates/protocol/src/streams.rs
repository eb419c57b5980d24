//! Answers the requests for parts of the view that is on show.

use hexcavate_core::{Error, ErrorKind, Result};
use hexcavate_document::{Purpose, Span, View};
use hexcavate_scene::Options;

use crate::Memory;
use crate::messages::{CodePage, Reply, Request};

/// Of code before a place, and from it on.
const PAGE_BYTES: [u64; 2] = [0x200, 0x800];

pub(super) async fn answer(memory: &Memory, request: Request) -> Result<Reply> {
    let (Request::Frames { path, .. }
    | Request::Letter { path, .. }
    | Request::Stretch { path, .. }
    | Request::StretchAt { path, .. }
    | Request::Code { path, .. }) = &request
    else {
        unreachable!("it is no request for a part of a view")
    };
    let explorer = &memory.explorer;
    let load = async {
        let cx = explorer.context(path, &Options::new(), Purpose::Page);
        Ok(explorer.load_file(&explorer.open(path).await?, &cx).await?.view)
    };
    let view = memory.view.get(path.clone(), load).await?;
    let reply = match (&request, &*view) {
        (&Request::Frames { sequence, .. }, View::Pictures(gallery)) => {
            (gallery.decode)(sequence).map(Reply::Frames)
        }
        (Request::Letter { text, .. }, View::Pictures(gallery)) => {
            Ok(Reply::Letter(gallery.letter.as_ref().map(|letter| letter(text))))
        }
        (&Request::Stretch { track, index, .. }, View::Player(stream)) => {
            stream.piece(track, index).map(Reply::Stretch)
        }
        (&Request::StretchAt { track, offset, .. }, View::Player(stream)) => {
            Ok(Reply::StretchAt(stream.piece_at(track, offset)))
        }
        (Request::Code { offset, place, .. }, View::Program(program)) => {
            let found = place.as_ref().map_or(Some(*offset), |place| program.find(place));
            Ok(Reply::Code(found.map(|offset| {
                let start = offset.saturating_sub(PAGE_BYTES[0]);
                let span = Span { start, len: offset - start + PAGE_BYTES[1] };
                CodePage { offset, span, lines: program.lines(span) }
            })))
        }
        _ => Err(Error::new(ErrorKind::Unsupported, "this holds no pictures, sounds or code")),
    };
    reply.map_err(|error| if error.file().is_some() { error } else { error.in_file(path) })
}
