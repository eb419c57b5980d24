//! A folder of very many small files, for benchmarks of listing and scrolling.

use std::path::Path;
use std::{fs, io};

use crate::ta::big::cube;

/// Fills `folder` with `count` files and no subfolders: every tenth is a model, the rest are text.
pub fn many_files(folder: &Path, count: usize) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let model = cube("base", &["plate"]).to_bytes();
    (0..count).try_for_each(|index| {
        if index % 10 == 0 {
            fs::write(folder.join(format!("file{index:05}.3do")), &model)
        } else {
            let text = format!("File {index}\n").repeat(1 + index % 23);
            fs::write(folder.join(format!("file{index:05}.txt")), text)
        }
    })
}
