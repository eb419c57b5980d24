//! Internal to Hexcavate: messages, fonts, layouts, TPL textures and a disc's banner.

mod canvas;
mod font;
mod layout;
mod messages;
mod pictures;

use hexcavate_core::Format::{Bfn, Blo, Bmg, Bnr, Tpl};
use hexcavate_document::{Compared, Family, Kind, Support};

const PNG: &[&str] = &["png"];

pub const FAMILY: Family = Family {
    games: &[&detect::Discs],
    ..Family::new(
        "screen",
        &[
            Support {
                compiled_from: Some("csv"),
                ..Support::new(&[Bmg], Kind::Text, &messages::open)
            }
            .exported()
            .written_by(&messages::Csv, &["csv", "tsv"]),
            Support::new(&[Bfn], Kind::Image, &font::open)
                .without_names()
                .self_contained()
                .written_by(&pictures::Png, PNG),
            Support::new(&[Blo], Kind::Image, &layout::open),
            Support::new(&[Tpl], Kind::Image, &pictures::tpl)
                .compared_by(Compared::View)
                .without_names()
                .self_contained()
                .written_by(&pictures::Png, PNG),
            Support::new(&[Bnr], Kind::Image, &pictures::banner)
                .without_names()
                .self_contained()
                .written_by(&pictures::Png, PNG),
        ],
    )
};

mod detect {
    use hexcavate_document::{Context, Document, Game};
    use hexcavate_vfs::{Entry, Pending, join};

    pub struct Discs;

    impl Game for Discs {
        fn describe<'a>(
            &'a self,
            entry: &'a Entry,
            cx: &'a Context,
            page: &'a mut Document,
        ) -> Pending<'a, ()> {
            Box::pin(async move {
                let banner = cx.spelling(&join(&cx.path, "files/opening.bnr")).await.ok();
                page.banner = banner.or(entry.disc().await.map(|_| String::new()));
                Ok(())
            })
        }
    }
}
