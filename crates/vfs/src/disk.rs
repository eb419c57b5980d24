//! The operating system's files, and finding where a path on the command line begins.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use hexcavate_core::{Cue, Error, ErrorKind, Result, Source};

use crate::{HostEntry, HostFile, HostFolder, HostKind, Mount, Pending, cue_sheets, inputs};

/// How to tell which of the folders above a file holds all that goes with it.
pub struct Landmarks {
    /// Whether an entry, by its name in lower case and whether it is a folder, marks a game's top.
    pub marks_top: fn(&str, bool) -> bool,
    /// Whether a folder's files go with those of the folders beside it.
    pub is_part: fn(&str) -> bool,
}

/// `features/corpses/x.tdf` is as deep as a game's loose files usually lie.
const LEVELS_SEARCHED: usize = 3;

fn io_error(error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => Error::new(ErrorKind::NotFound, "no such file or folder"),
        _ => Error::new(ErrorKind::Io, error.to_string()),
    }
}

struct DiskFolder(PathBuf);

impl HostFolder for DiskFolder {
    fn list(&self) -> Pending<'_, Vec<HostEntry>> {
        Box::pin(async {
            let list =
                || fs::read_dir(&self.0)?.map(|entry| Ok(host_entry(entry?.path()))).collect();
            io::Result::map_err(list(), |error| io_error(&error))
        })
    }

    fn has_literal_paths(&self) -> bool {
        true
    }
}

fn host_entry(path: PathBuf) -> HostEntry {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let leads_back = || {
        let target = path.canonicalize().ok();
        path.ancestors().skip(1).any(|above| above.canonicalize().ok() == target)
    };
    let kind = match fs::metadata(&path) {
        Ok(found) if found.is_file() => {
            HostKind::File(Rc::new(DiskFile { path, size: found.len() }))
        }
        // Reading one could block for ever.
        Ok(found) if !found.is_dir() => HostKind::Skipped("it is a pipe, a socket or a device"),
        Ok(_) if path.is_symlink() && leads_back() => {
            HostKind::Skipped("it is a link to a folder above it")
        }
        Ok(_) => HostKind::Folder(Rc::new(DiskFolder(path))),
        Err(error) => HostKind::File(Rc::new(Unreadable(match fs::read_link(&path) {
            Ok(target) => {
                let cause = format!("it is a link to {}: {error}", target.display());
                Error::new(ErrorKind::Io, cause)
            }
            Err(_) => io_error(&error),
        }))),
    };
    HostEntry { name, kind }
}

/// It is listed, so that whoever wants its bytes is told why there are none.
struct Unreadable(Error);

impl HostFile for Unreadable {
    fn open(&self) -> Pending<'_, Rc<dyn Source>> {
        Box::pin(async { Err(self.0.clone()) })
    }

    fn known_size(&self) -> Option<u64> {
        None
    }
}

/// Opened anew for each read, because a modded game has more archives than a process has handles.
#[derive(Clone)]
struct DiskFile {
    path: PathBuf,
    size: u64,
}

impl HostFile for DiskFile {
    fn open(&self) -> Pending<'_, Rc<dyn Source>> {
        inputs::add(&self.path);
        Box::pin(async { Ok(Rc::new(self.clone()) as Rc<dyn Source>) })
    }

    fn known_size(&self) -> Option<u64> {
        Some(self.size)
    }
}

impl Source for DiskFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        let mut read = || {
            let mut file = fs::File::open(&self.path)?;
            file.seek(SeekFrom::Start(offset))?;
            file.read_exact(buffer)
        };
        read().map_err(|error| io_error(&error).at(offset))
    }
}

fn folder_mount(folder: &Path) -> Mount {
    let real = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let name = folder.to_string_lossy().into_owned();
    Mount { name, folder: Rc::new(DiskFolder(real.to_owned())) }
}

fn unreadable(path: &Path) -> Error {
    let error = match fs::metadata(path) {
        Ok(_) => Error::new(ErrorKind::Unsupported, "this is not a plain file or folder"),
        Err(error) => io_error(&error),
    };
    error.in_file(&path.to_string_lossy())
}

/// Mounts a folder, or a file as if it were alone in one.
pub fn mount(path: &Path) -> Result<Mount> {
    if path.is_dir() {
        return Ok(folder_mount(path));
    }
    if !path.is_file() {
        return Err(unreadable(path));
    }
    inputs::add(path);
    let entries = Vec::from_iter([host_entry(path.to_owned())].into_iter().chain(image_of(path)));
    let name = path.parent().unwrap_or(path).to_string_lossy().into_owned();
    Ok(Mount { name, folder: Rc::new(entries) })
}

/// The image beside `path`, if that is a cue sheet.
fn image_of(path: &Path) -> Option<HostEntry> {
    let sheet = path.file_name()?.to_str().filter(|name| cue_sheets::is_cue(name))?;
    let cue = Cue::parse(&fs::read(path).ok()?).ok()?;
    let files: Vec<_> = fs::read_dir(Path::new(".").join(path.parent()?)).ok()?.flatten().collect();
    let named = |name: &String| files.iter().find(|it| it.file_name().eq_ignore_ascii_case(name));
    Some(host_entry(cue_sheets::image_names(sheet, &cue).iter().find_map(named)?.path()))
}

fn looks_like_game(folder: &Path, landmarks: &Landmarks) -> bool {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        (landmarks.marks_top)(&name, entry.path().is_dir())
    })
}

/// The extracted disc that `folder` lies in, however deep.
fn disc_above(folder: &Path) -> Option<&Path> {
    let tops = folder.ancestors().filter(|top| top.ends_with("files") || top.ends_with("sys"));
    tops.filter_map(Path::parent).find(|root| root.join("sys/boot.bin").is_file())
}

/// Splits `path`, which may lead on into an archive, into a mount and a path inside it. The mount
/// is the game folder, disc or unpacked archive above the file if there is one, so that a loose
/// model finds its textures and animations.
pub fn locate(path: &Path, landmarks: &Landmarks) -> Result<(Mount, String)> {
    let is_real = |above: &&Path| above.as_os_str().is_empty() || above.exists();
    let real = path.ancestors().find(is_real).ok_or_else(|| unreadable(path))?;
    let is_folder = real.as_os_str().is_empty() || real.is_dir();
    if !is_folder && !real.is_file() {
        return Err(unreadable(real));
    }
    let nearest = if is_folder { real } else { real.parent().unwrap_or(real) };
    let archive_above = |folder: &Path| {
        let is_inside = (landmarks.is_part)(folder.file_name()?.to_str()?);
        folder.parent().filter(|_| is_inside).map(Path::to_owned)
    };
    let inner = |top: &Path, whole: &Path| {
        let rest = whole.strip_prefix(top).unwrap_or(whole).components();
        let names = rest.filter(|part| *part != Component::CurDir);
        names.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
    };

    let is_plainly_above = |top: &&Path| !inner(top, nearest).contains("..");
    let mut named = nearest.ancestors().take(LEVELS_SEARCHED).take_while(is_plainly_above);
    let game = || named.find(|top| looks_like_game(top, landmarks));
    if let Some(top) = disc_above(nearest).filter(is_plainly_above).or_else(game) {
        return Ok((folder_mount(top), inner(top, path)));
    }
    // The game may lie above the working directory.
    let absolute = Path::new(".").join(nearest).canonicalize().unwrap_or_default();
    let from_absolute = |top: &Path| {
        (folder_mount(top), crate::join(&inner(top, &absolute), &inner(nearest, path)))
    };
    let game =
        || absolute.ancestors().take(LEVELS_SEARCHED).find(|top| looks_like_game(top, landmarks));
    if let Some(top) = disc_above(&absolute).or_else(game) {
        return Ok(from_absolute(top));
    }
    Ok(match (archive_above(nearest), archive_above(&absolute)) {
        (Some(top), _) => (folder_mount(&top), inner(&top, path)),
        (None, Some(top)) => from_absolute(&top),
        (None, None) => (folder_mount(nearest), inner(nearest, path)),
    })
}
