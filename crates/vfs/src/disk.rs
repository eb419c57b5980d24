//! The operating system's files, and finding where a path on the command line begins.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use hexcavate_core::cd::Cue;
use hexcavate_core::{Error, ErrorKind, Result, Source};

use crate::game::is_game_archive;
use crate::{HostEntry, HostFolder, HostKind, Mount, Pending, cd};

/// Folders that mark the top of a game or mod.
const LANDMARKS: [&str; 6] = ["objects3d", "textures", "palettes", "unitpics", "units", "anims"];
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
            let entries = fs::read_dir(&self.0).map_err(|error| io_error(&error))?;
            Ok(entries.filter_map(|entry| host_entry(entry.ok()?.path())).collect())
        })
    }

    fn has_literal_paths(&self) -> bool {
        true
    }
}

/// `None` for what cannot be read safely: pipes, devices, and links that dangle or loop.
fn host_entry(path: PathBuf) -> Option<HostEntry> {
    let name = path.file_name()?.to_string_lossy().into_owned();
    let metadata = fs::metadata(&path).ok()?;
    if metadata.is_file() {
        return Some(HostEntry::file(&name, Rc::new(DiskFile { path, size: metadata.len() })));
    }
    let leads_back = || {
        let target = path.canonicalize().ok();
        path.ancestors().skip(1).any(|above| above.canonicalize().ok() == target)
    };
    (metadata.is_dir() && !(path.is_symlink() && leads_back()))
        .then(|| HostEntry { name, kind: HostKind::Folder(Rc::new(DiskFolder(path))) })
}

/// Opened anew for each read, because a modded game has more archives than a process has handles.
struct DiskFile {
    path: PathBuf,
    size: u64,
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
    let entry = host_entry(path.to_owned()).ok_or_else(|| unreadable(path))?;
    let name = path.parent().unwrap_or(path).to_string_lossy().into_owned();
    Ok(Mount {
        name,
        folder: Rc::new([entry].into_iter().chain(image_of(path)).collect::<Vec<_>>()),
    })
}

/// The image beside `path`, if that is a cue sheet.
fn image_of(path: &Path) -> Option<HostEntry> {
    let sheet = path.file_name()?.to_str().filter(|name| cd::is_cue(name))?;
    let cue = Cue::parse(&fs::read(path).ok()?).ok()?;
    let files: Vec<_> = fs::read_dir(Path::new(".").join(path.parent()?)).ok()?.flatten().collect();
    let named = |name: &String| files.iter().find(|it| it.file_name().eq_ignore_ascii_case(name));
    host_entry(cd::image_names(sheet, &cue).iter().find_map(named)?.path())
}

fn looks_like_game(folder: &Path) -> bool {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        if entry.path().is_dir() { LANDMARKS.contains(&&*name) } else { is_game_archive(&name) }
    })
}

/// The extracted disc that `folder` lies in, however deep.
fn disc_above(folder: &Path) -> Option<&Path> {
    let tops = folder.ancestors().filter(|top| top.ends_with("files") || top.ends_with("sys"));
    tops.filter_map(Path::parent).find(|root| root.join("sys/boot.bin").is_file())
}

/// Splits `path`, which may lead on into an archive, into a mount and a path inside it. The mount
/// is the game folder or disc above the file if there is one, so that a loose model finds its textures.
pub fn locate(path: &Path) -> Result<(Mount, String)> {
    let is_real = |above: &&Path| above.as_os_str().is_empty() || above.exists();
    let real = path.ancestors().find(is_real).ok_or_else(|| unreadable(path))?;
    let is_folder = real.as_os_str().is_empty() || real.is_dir();
    if !is_folder && !real.is_file() {
        return Err(unreadable(real));
    }
    let nearest = if is_folder { real } else { real.parent().unwrap_or(real) };
    let inner = |top: &Path, whole: &Path| {
        let rest = whole.strip_prefix(top).unwrap_or(whole).components();
        let names = rest.filter(|part| *part != Component::CurDir);
        names.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
    };

    if let Some(top) = disc_above(nearest).filter(|top| !inner(top, nearest).contains("..")) {
        return Ok((folder_mount(top), inner(top, path)));
    }
    let named = nearest.ancestors().take(LEVELS_SEARCHED);
    let named = named.take_while(|top| !inner(top, nearest).contains(".."));
    if let Some(top) = named.into_iter().find(|top| looks_like_game(top)) {
        return Ok((folder_mount(top), inner(top, path)));
    }
    // The game may lie above the working directory.
    if let Ok(absolute) = Path::new(".").join(nearest).canonicalize()
        && let Some(top) = disc_above(&absolute)
            .or_else(|| absolute.ancestors().take(LEVELS_SEARCHED).find(|top| looks_like_game(top)))
    {
        return Ok((folder_mount(top), crate::join(&inner(top, &absolute), &inner(nearest, path))));
    }
    Ok((folder_mount(nearest), inner(nearest, path)))
}
