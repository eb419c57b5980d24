use hexcavate_core::{Error, ErrorKind, Format, Result, Source, Warning, gx, j3d, oogl, ta};
use hexcavate_vfs::{Entry, File};
use serde::Serialize;

use crate::{Descend, Explorer, Problem, StageReport, Walk};

/// The verdict on one file. Its fields are the keys of `check --json`, which scripts rely on.
#[derive(Debug, Default, Serialize)]
pub struct Checked {
    pub path: String,
    pub format: &'static str,
    pub ok: bool,
    pub error: Option<String>,
    pub size: u64,
    pub unclaimed: u64,
    /// They leave it `ok`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
    #[serde(flatten)]
    pub stage: Option<StageReport>,
}

/// Parses `top` and everything beneath it, nested archives too, and reports each file once.
/// Paths are relative to `top`; if that is a file, its own path is its name. Stops early, with
/// `Ok`, when `report` returns false. Gives what the folders' listings warned of.
pub async fn check(
    explorer: &Explorer,
    top: &Entry,
    mut report: impl FnMut(Checked) -> bool,
) -> Result<Vec<String>> {
    if top.is_folder() {
        top.list_own().await?;
    } else {
        let (checked, holds_files) = check_file(explorer, top.name().to_owned(), top).await;
        if !report(checked) || !holds_files {
            return Ok(Vec::new());
        }
    }
    let mut walk = Walk::inside(top, Descend::StoredFolders);
    while let Some(found) = walk.next().await {
        let checked = match found {
            Ok(found) if found.entry.is_folder() => continue,
            Ok(found) => {
                let (mut checked, holds_files) =
                    check_file(explorer, found.path.clone(), &found.entry).await;
                if holds_files && let Err(error) = walk.enter(found) {
                    (checked.ok, checked.error) = (false, Some(error.to_string()));
                }
                checked
            }
            Err(error) => {
                let (path, error) =
                    (error.file().unwrap_or("").to_owned(), Some(error.to_string()));
                Checked { path, format: "folder", error, ..Checked::default() }
            }
        };
        if !report(checked) {
            break;
        }
    }
    Ok(walk.warnings)
}

/// Also says whether the file is an archive that can be entered.
async fn check_file(explorer: &Explorer, path: String, entry: &Entry) -> (Checked, bool) {
    let size = entry.known_size().unwrap_or(0);
    let mut format = Format::from_name(entry.name());
    let mut checked = Checked { path, ok: true, size, unclaimed: size, ..Checked::default() };
    let mut holds_files = false;
    let outcome = async {
        let file = entry.open().await?;
        let layers = file.layers();
        let dissection = layers[0].dissect();
        format = file.format;
        checked.size = dissection.size();
        checked.unclaimed = dissection.unclaimed().iter().map(|gap| gap.len).sum();
        if file.format.is_archive() {
            entry.list().await?;
            holds_files = true;
        }
        if file.compression.is_some() || (!holds_files && entry.archive().is_some()) {
            read_through(&*file.contents)?;
        }
        // A disc's container may be cut where none of its files lie.
        let container = layers.get(1).filter(|_| file.format.is_disc());
        let fault = container.and_then(|layer| layer.dissect().fault().cloned());
        fault.or_else(|| dissection.fault().cloned()).map_or(Ok(()), Err)?;
        checked.problems.extend(warnings_of(&file)?.iter().map(|warning| Problem {
            kind: "irregular",
            message: warning.to_string(),
            names: Vec::new(),
            offset: Some(warning.offset),
        }));
        checked.problems.extend(explorer.problems(entry, file.format).await?);
        Ok(())
    };
    match outcome.await.map_err(|error| entry.blame(error)) {
        Ok(()) => {}
        Err(error) if is_of_unread_kind(&error, entry, format) => {
            if !matches!(format, Format::OtherArchive | Format::OtherMesh) {
                format = Format::Unknown;
            }
            let message = format!("not read: {}", error.cause());
            checked.problems.push(Problem {
                kind: "unread",
                message,
                names: Vec::new(),
                offset: error.offset(),
            });
        }
        Err(error) => (checked.ok, checked.error) = (false, Some(error.to_string())),
    }
    (Checked { format: format.id(), ..checked }, holds_files)
}

/// Whether the file is of a kind that we do not read, rather than a damaged one of ours.
fn is_of_unread_kind(error: &Error, entry: &Entry, format: Format) -> bool {
    // A GAF says what it is at its start, and a member's packing is its archive's affair.
    let is_in_a_frame = format == Format::Gaf && error.offset() != Some(0);
    // A disc that cannot be opened leaves a whole game unchecked.
    error.kind() == ErrorKind::Unsupported
        && !format.is_disc()
        && error.file() == Some(&entry.full_path())
        && !is_in_a_frame
}

/// What its parser read past, which a dissection does not keep.
fn warnings_of(file: &File) -> Result<Vec<Warning>> {
    Ok(match file.format {
        Format::ThreeDo => file.parse(ta::Model::parse)?.warnings,
        Format::Cob => file.parse(ta::Script::parse)?.warnings,
        Format::Tdf => file.parse(ta::Tdf::parse)?.warnings,
        Format::Pcx => file.parse(ta::Pcx::parse)?.warnings,
        Format::Tnt => file.parse(ta::Map::parse_tnt)?.warnings,
        Format::Sct => file.parse(ta::Map::parse_sct)?.warnings,
        Format::Wav => file.parse(hexcavate_core::Wav::parse)?.warnings,
        Format::Bmd | Format::Bdl => file.parse(j3d::Model::parse)?.warnings,
        Format::Bmt => file.parse(j3d::MaterialSet::parse)?.warnings,
        Format::Bti => file.parse(gx::Texture::parse_bti)?.warnings,
        format if crate::j3d::is_animation(format) => file.parse(j3d::Animation::parse)?.warnings,
        format if format.is_oogl() => {
            oogl::Document::read(&*file.contents, oogl::Expected::by_name(file.name()))?.warnings
        }
        _ => Vec::new(),
    })
}

/// Unpacks every chunk, which a parser that wants only some of the bytes does not.
fn read_through(source: &dyn Source) -> Result<()> {
    source.blocks().try_for_each(|block| block.map(drop))
}
