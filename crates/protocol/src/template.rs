//! Templates, as the page has them: by name, with none of their folders.

use std::collections::BTreeMap;

use hexcavate_core::kaitai::Template;
use hexcavate_core::{Error, ErrorKind, Layer, Result};
use hexcavate_vfs::file_name;

/// Also gives the names of those that it imports.
pub(crate) fn parse(texts: &BTreeMap<String, String>) -> Result<(Template, Vec<String>)> {
    let mut imports = Vec::new();
    let template = Template::parse(
        "the template",
        texts.get("").map_or("", String::as_str),
        &mut |_, wanted| {
            let name = file_name(wanted);
            let missing = || {
                Error::new(ErrorKind::NotFound, format!("open {name}.ksy too, which it imports"))
            };
            let text = texts.get(name).ok_or_else(missing)?;
            imports.push(name.to_owned());
            Ok((format!("{name}.ksy"), text.clone()))
        },
    )?;
    Ok((template, imports))
}

#[inline(never)]
pub(crate) fn layer(texts: &BTreeMap<String, String>, own: Layer) -> Result<Layer> {
    Ok(parse(texts)?.0.layer(own.bytes))
}
