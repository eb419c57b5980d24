//! Answers the requests of search.

use hexcavate_engine::search::Index;

use crate::Memory;
use crate::messages::{Reply, Request};

pub(super) async fn answer(memory: &Memory, request: Request) -> Reply {
    let explorer = &memory.explorer;
    let mut index = memory.index.take().unwrap_or_else(|| Index::new(explorer.tree.root()));
    let reply = match request {
        Request::Query { text, sorts } => Reply::Query(index.query(&text, &sorts)),
        Request::Users { texture } => Reply::Users(index.users_of(&texture)),
        Request::Grep { pattern, fold, from } => {
            Reply::Grep(index.grep(&pattern, fold, from).await)
        }
        _ => Reply::Index(index.step(explorer).await),
    };
    memory.index.replace(Some(index));
    reply
}
