//! Splits the engine's module into what every view needs, and parts that `web/parts.js` fetches
//! when one of their functions is first called. A function in the wrong part costs a download,
//! never a wrong result.

mod homes;
mod module;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use crate::shell::run;
use crate::site::binaryen;

/// Rewrites the module in place, and puts its parts in `parts/` beside it.
pub fn split(path: &Path) -> Result<()> {
    let (module, site) = (fs::read(path)?, path.parent().context("the module has no folder")?);
    let functions = module::functions(&module)?;
    // A part fits only the module that it was cut from.
    let hash: String = Sha256::digest(&module)[..4].iter().map(|it| format!("{it:02x}")).collect();
    fs::write(path, module::renamed(&module, functions.len())?)?;
    fs::create_dir_all(site.join("parts"))?;

    let homes = homes::of(&functions);
    for part in homes.iter().filter(|part| !part.is_empty()).collect::<BTreeSet<_>>() {
        let members = homes.iter().zip(0..).filter(|(home, _)| *home == part);
        let list = tempfile::NamedTempFile::new()?;
        fs::write(&list, members.map(|(_, index)| format!("f{index}\n")).collect::<String>())?;
        let file = format!("parts/{part}-{hash}.wasm");
        let mut split = binaryen("wasm-split -g");
        split.arg(path).arg("-o1").arg(path).arg("-o2").arg(site.join(&file));
        split.arg("--split-funcs").arg(format!("@{}", list.path().display()));
        run(split.arg("--placeholder-namespace").arg(format!("part:{file}")))?;
    }
    Ok(())
}
