//! Internal to Hexcavate: a game's PowerPC code, named from the maps on its disc.

mod image;
mod maps;
mod program;

use hexcavate_core::code::SymbolMap;
use hexcavate_core::{Format, Result};
use hexcavate_document::{
    Compared, Context, Document, Family, Item, Kind, Listing, Name, Notice, Purpose, Section, Sort,
    Support, View, Writer,
};
use hexcavate_vfs::{File, Pending, file_name};

use image::Image;

pub const FAMILY: Family = Family::new(
    "code",
    &[
        Support {
            compiled_from: Some("s"),
            ..Support::new(&[Format::Dol, Format::Rel], Kind::Other, &open)
        }
        .written_by(&Assembly, &[]),
        Support::new(&[Format::SymbolMap], Kind::Text, &symbol_map)
            .compared_by(Compared::Lines)
            .without_names(),
    ],
);

async fn open(file: &File, cx: &Context) -> Result<Document> {
    let (mut image, fault) = Image::read(file)?;
    let mut document = Document::despite(fault, file, &cx.purpose)?;
    document.count("sections", "Sections", image.slots);
    match &image.module {
        Some(module) => {
            document.count("module", "Module", module.id);
            document.count("relocations", "Relocations", module.relocations.len());
        }
        None => document.count(
            "entry_point",
            "Entry point",
            format!("{:#010x}", image.address_of(image.start).unwrap_or(0)),
        ),
    }
    if cx.purpose == Purpose::Check {
        return Ok(document);
    }
    match maps::name(&mut image, cx).await {
        Some(path) => document.link_fact("Named from", file_name(&path), &path),
        None if cx.purpose == Purpose::Page => {
            document.notices.push(Notice::note(
                "No symbol map that fits was found near it, so nothing has a name.",
            ));
        }
        None => {}
    }
    document.count("symbols", "Symbols", image.symbols.len());
    if cx.purpose == Purpose::Search {
        let names = image.symbols.iter().filter_map(|(&address, (name, size))| {
            let span = hexcavate_core::Span::new(image.offset_of(address)?, (*size).into());
            Some(Name::new(Sort::Symbol, &program::readable(name), span))
        });
        document.names.extend(names);
    }
    let items = image.sections.iter().map(|own| Item {
        span: Some(own.span.into()),
        ..Item::new(
            &own.name,
            format!("{:#x}, {} bytes", own.address, hexcavate_document::Value::from(own.span.len)),
        )
    });
    document.sections.push(Section::plain("Sections", items.collect()));
    Ok(Document { view: View::Program(Box::new(image)), ..document })
}

async fn symbol_map(file: &File, cx: &Context) -> Result<Document> {
    let mut document = hexcavate_media::text(file, cx).await?;
    document.count(
        "symbols",
        "Symbols",
        SymbolMap::parse(&file.contents.read_all()?).symbols.len(),
    );
    Ok(document)
}

struct Assembly;

impl Writer for Assembly {
    fn listing<'a>(&self, file: &'a File, cx: &'a Context) -> Pending<'a, Listing> {
        Box::pin(async move {
            let (mut image, fault) = Image::read(file)?;
            fault.map_or(Ok(()), Err)?;
            maps::name(&mut image, cx).await;
            Ok(Listing { text: image.listing()?, ..Listing::default() })
        })
    }
}
