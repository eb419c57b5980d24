//! Answers the requests of the tools for studying files.

use hexcavate_core::Result;
use hexcavate_core::kaitai::NewField;
use hexcavate_document::write::listed;
use hexcavate_document::{Bitmap, out_of_line};
use hexcavate_engine::diff::{self, Detail, Diff, spelt};
use hexcavate_engine::{Explorer, raw};
use hexcavate_scene::{Options, Scene};

use crate::messages::{
    Difference, Differences, Seen, Sides, Sight, StudyReply, StudyRequest, TemplateInfo,
};
use crate::{Session, filter, survey, template};

const MOST_DIFFERENCES: usize = 50_000;

impl Session {
    pub async fn study(&self, request: StudyRequest) -> Result<StudyReply> {
        let memory = self.0.borrow().clone();
        let explorer = &memory.explorer;
        Ok(match request {
            StudyRequest::Diff { before, after } => {
                StudyReply::Diff(out_of_line(differences(explorer, before, &after)).await?)
            }
            StudyRequest::Sides { detail, is_of_changes } => {
                StudyReply::Sides(out_of_line(sides(explorer, &detail, is_of_changes)).await?)
            }
            StudyRequest::Survey { path } => {
                StudyReply::Survey(survey::survey(explorer, &path).await?)
            }
            StudyRequest::Explain { path } => {
                StudyReply::Explain(survey::explain(explorer, &path).await?)
            }
            StudyRequest::Filter { text } => {
                StudyReply::Filter(out_of_line(filter::step(&memory, text)).await?)
            }
            StudyRequest::Clues { path } => StudyReply::Clues(explorer.clues(&path).await?),
            StudyRequest::See { path, options } => {
                StudyReply::See(see(explorer, &path, &options).await?)
            }
            StudyRequest::Texel { path, options, place } => {
                let seen = raw::see(&*explorer.open(&path).await?.contents, &options)?.0;
                StudyReply::Texel(if let raw::Seen::Picture(own) = seen {
                    Some(own.span_of(place).into())
                } else {
                    None
                })
            }
            StudyRequest::Template { texts } => {
                let (own, imports) = template::parse(&texts)?;
                StudyReply::Template(TemplateInfo {
                    id: own.id().into(),
                    suffixes: own.suffixes(),
                    magic: own.magic(),
                    imports,
                })
            }
            StudyRequest::Extend { file, name, type_name, span, records } => {
                let mut new = NewField::default();
                (new.name, new.type_name, new.span, new.records) =
                    (name, type_name, span.into(), records);
                let bytes = explorer.layer(&file.path, &file.layer).await?.bytes;
                StudyReply::Extend(template::parse(&file.template)?.0.with_field(bytes, &new)?)
            }
        })
    }
}

fn model(scene: &Scene) -> Result<Sight> {
    Ok(Sight::Model { scene: scene.to_bytes()? })
}

fn picture(bitmap: Bitmap) -> Result<Sight> {
    Ok(Sight::Picture { bitmap })
}

async fn see(explorer: &Explorer, path: &str, options: &Options) -> Result<Seen> {
    let (sight, about) = match raw::see(&*explorer.open(path).await?.contents, options) {
        Ok((raw::Seen::Model(scene), about)) => (Some(model(&scene)?), about),
        Ok((raw::Seen::Picture(own), about)) => (Some(picture(own.bitmap)?), about),
        Err(error) => (None, error.to_string()),
    };
    Ok(Seen { controls: raw::controls(options), sight, about })
}

async fn differences(
    explorer: &Explorer,
    before: Option<String>,
    after: &str,
) -> Result<Differences> {
    let unchanged = if before.is_none() { Some(explorer.unchanged().await?) } else { None };
    let explorers = [unchanged.as_ref().unwrap_or(explorer), explorer];
    let tops =
        [explorers[0].find(before.as_deref().unwrap_or(after)).await?, explorer.find(after).await?];
    let (mut diff, mut all) =
        (Diff::new(explorers, tops, before.is_none()), Differences::default());
    while let Some(found) = diff.next().await {
        let found = found.map_err(|error| all.notes.push(error.to_string())).unwrap_or_default();
        all.found.extend(found.into_iter().map(
            |diff::Difference { path, change, field, before, after, detail }| Difference {
                path,
                change,
                field,
                values: [&before, &after].map(spelt),
                detail,
            },
        ));
        if all.found.len() >= MOST_DIFFERENCES {
            all.notes.push(format!(
                "This stops at {MOST_DIFFERENCES} differences. Compare a smaller part for the rest."
            ));
            break;
        }
    }
    all.notes.append(&mut diff.warnings);
    if !diff.stored_otherwise.is_empty() {
        all.notes.push(format!(
            "These differ only in how they are stored, or in what is not drawn: {}",
            listed(&diff.stored_otherwise)
        ));
    }
    Ok(all)
}

async fn sides(explorer: &Explorer, detail: &Detail, is_of_changes: bool) -> Result<Sides> {
    let unchanged = if is_of_changes { Some(explorer.unchanged().await?) } else { None };
    let diff::Sides { sights, rows } =
        diff::Sides::of([unchanged.as_ref().unwrap_or(explorer), explorer], detail).await?;
    let [before, after] = sights.map(|it| {
        it.map(|it| match it {
            diff::Sight::Model(scene) => model(&scene),
            diff::Sight::Picture(bitmap) => picture(bitmap),
        })
    });
    Ok(Sides { sights: [before.transpose()?, after.transpose()?], rows })
}
