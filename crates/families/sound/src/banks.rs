//! A bank as the tree of its waves, and an AW file as the sounds that a bank near it lists.

use hexcavate_core::sound::{Bank, Wave};
use hexcavate_core::{Error, Result};
use hexcavate_document::outline::counted;
use hexcavate_document::{Context, Document, Item, Located, Notice, Place, Purpose, View};
use hexcavate_vfs::{File, has_suffix};

use crate::streams::{Sounds, seconds};

/// Where the games keep their AW files, from their banks.
const FOLDERS: [&str; 3] = ["Waves/", "Banks/", ""];

fn name(place: usize, wave: &Wave) -> String {
    wave.id.map_or_else(|| format!("wave {place}"), |id| format!("wave {place} (id {id})"))
}

pub(crate) async fn bank(file: &File, cx: &Context) -> Result<Document> {
    let Bank { files, fault, .. } = Bank::parse(&file.contents.read_all()?);
    let mut document = Document::despite(fault, file, &cx.purpose)?;
    document.count("wave_files", "Wave files", files.len());
    document.count("waves", "Waves", files.iter().map(|it| it.waves.len()).sum::<usize>());
    if cx.purpose != Purpose::Page {
        return Ok(document);
    }
    let (around, mut items) = (cx.locate(&cx.path).await?.1, Vec::new());
    for own in &files {
        let mut path = None;
        for (home, folder) in
            around.first().into_iter().flat_map(|home| FOLDERS.map(|it| (home, it)))
        {
            path = path.or(home.below(&format!("{folder}{}", own.name)).await.map(|it| it.path));
        }
        let (parent, count) = (Some(items.len() as u32), counted(own.waves.len(), "wave"));
        items.push(Item {
            span: Some(own.span.into()),
            elsewhere: path.as_deref().map(Place::of_file),
            ..Item::new(
                &own.name,
                if path.is_some() { count } else { count + ", in a file that is not here" },
            )
        });
        items.extend(own.waves.iter().enumerate().map(|(place, wave)| {
            let sound = &wave.sound;
            let looped = if sound.looped.is_some() { ", looped" } else { "" };
            let detail = format!(
                "{:.2} s of {} at {} Hz{looped}",
                seconds(sound),
                sound.encoding(),
                sound.sample_rate
            );
            let elsewhere = path.as_deref().map(|path| Place::of_bytes(path, sound.span));
            Item {
                parent,
                span: Some(wave.record.into()),
                elsewhere,
                ..Item::new(name(place, wave), detail)
            }
        }));
    }
    Ok(Document { view: View::Tree(items), ..document })
}

/// The nearest that lists a file of this name, and what it lists.
async fn find_bank(cx: &Context, name: &str) -> Option<(Located, Vec<Wave>)> {
    for folder in cx.locate(&cx.path).await.ok()?.1.iter().take(3) {
        for found in folder.children().await {
            if !has_suffix(found.entry.name(), &["baa", "aaf"]) {
                continue;
            }
            let parse = async {
                found.entry.open().await.and_then(|it| it.parse(|it| Ok(Bank::parse(it))))
            };
            let bank = cx.memo(&found.path, parse).await;
            let mut files = bank.as_ref().iter().flat_map(|bank| &bank.files);
            if let Some(own) = files.find(|it| it.name.eq_ignore_ascii_case(name)) {
                return Some((found, own.waves.clone()));
            }
        }
    }
    None
}

pub(crate) async fn waves(file: &File, cx: &Context) -> Result<Document> {
    let Some((bank, waves)) = find_bank(cx, file.name()).await else {
        let text = "No BAA or AAF near this file lists it, and only that says where its waves begin. \
                    Add the game's folder as a source to hear them.";
        let notice = Notice { is_omission: true, ..Notice::warning(text) };
        return Ok(Document { notices: vec![notice], ..Document::default() });
    };
    let (size, count) = (file.contents.size(), waves.len());
    let named = waves.into_iter().enumerate().map(|(place, wave)| (name(place, &wave), wave.sound));
    let sounds = Vec::from_iter(named.filter(|it| it.1.span.end() <= size));
    let cause = format!(
        "the file is cut short: {} of its {count} waves lie past its end",
        count - sounds.len()
    );
    let fault = (sounds.len() < count).then(|| Error::malformed(size, cause));
    let mut document = Document::despite(fault, file, &cx.purpose)?;
    document.link_fact("Bank", bank.entry.name(), &bank.path);
    document.count("waves", "Waves", count);
    if !sounds.is_empty() {
        document.view = View::Player(Box::new(Sounds(file.clone(), sounds)));
    }
    Ok(document)
}
