//! Splits the engine's module into what every view needs, and parts that `web/parts.js` fetches.
//! A function in the wrong part costs a download,
//! never a wrong result.

mod constants;
mod cut;
mod homes;
mod module;
mod uses;

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use cut::Cut;

/// Rewrites the module and its bindings in place, and puts its parts in `parts/` beside it. `linked` is the module
/// as it was before wasm-bindgen, which keeps names and addresses but not relocations.
pub fn split(path: &Path, linked: &Path) -> Result<()> {
    let (mut module, site) = (fs::read(path)?, path.parent().context("the module has no folder")?);
    let (mut functions, uses) = (module::functions(&module)?, uses::of(&fs::read(linked)?)?);
    let places: HashMap<_, _> = functions.iter().map(|it| it.name.clone()).zip(0..).collect();
    for function in &mut functions {
        let named = uses.get(&function.name).into_iter().flat_map(|it| &it.functions);
        function.callees.extend(named.filter_map(|name| places.get(name)));
    }
    homes::check_paths(&functions)?;
    let families = fs::read_dir(crate::shell::root().join("crates/families"))?.flatten();
    let families: Vec<_> =
        families.map(|folder| &*folder.file_name().to_string_lossy().into_owned().leak()).collect();
    let mut homes = homes::of(&functions, &homes::Parts::with_families(families.clone()));
    homes::set_readers_apart(&functions, &mut homes, &families);
    homes::release_unreached(&functions, &mut homes);
    let homes = homes::with_copies(&functions, &homes);

    // A function that wasm-bindgen renamed or dropped counts as one of the first module's.
    let lost = uses.keys().filter(|name| !places.contains_key(*name)).map(|name| (name, ""));
    let placed = functions.iter().zip(&homes);
    let users =
        placed.flat_map(|(it, homes)| homes.iter().map(|&home| (&it.name, home))).chain(lost);
    let constants = constants::by_part(users.flat_map(|(name, home)| {
        let own = uses.get(name).into_iter().flat_map(|it| &it.constants);
        own.map(move |bytes| (home, bytes.clone()))
    }));

    // A part fits only the module that it was cut from, and only the way in which that was cut.
    let hash = Sha256::new_with_prefix(&module).chain_update(format!("{homes:?}")).finalize();
    let hash: String = hash[..4].iter().map(|it| format!("{it:02x}")).collect();
    let memory = module::take_data(&mut module, &constants[""])?;
    let (cut, file) =
        (Cut::new(&module, &homes)?, |part: &str| format!("parts/{part}-{hash}.wasm"));
    fs::write(path, cut.first(&|part| format!("part:{}", file(part)))?)?;
    let bindings = site.join("hexcavate-wasm.js");
    fs::write(&bindings, cut.bindings(fs::read_to_string(&bindings)?)?)?;
    fs::create_dir_all(site.join("parts"))?;
    for part in &cut.parts {
        let own = constants.get(part).map_or(&[][..], Vec::as_slice);
        fs::write(site.join(file(part)), module::with_data(&cut.part(part)?, &memory, own)?)?;
    }
    Ok(())
}
