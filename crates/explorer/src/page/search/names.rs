//! The names inside one file.

use hexcavate_core::{Format, Result, j3d, ta};
use hexcavate_vfs::File;

use super::Record;
use crate::page::protocol::Sort;
use crate::ta::game::Located;
use crate::ta::unit::{Unit, is_unit};

pub(super) async fn inside(index: usize, place: &Located, file: &File) -> Result<Vec<Record>> {
    let record = |sort, name: &str, span| Record::new(index, sort, name, span);
    Ok(match file.format {
        Format::ThreeDo => {
            let ta::Model { pieces, textures, .. } = file.parse(ta::Model::parse)?;
            let pieces = pieces.iter().map(|it| record(Sort::Piece, &it.name, Some(it.span)));
            let textures = textures.iter().map(|it| record(Sort::Texture, &it.name, Some(it.span)));
            pieces.chain(textures).collect()
        }
        Format::Bmd | Format::Bdl => {
            let j3d::Model { joints, materials, textures, .. } = file.parse(j3d::Model::parse)?;
            let joints = joints.iter().map(|it| record(Sort::Joint, &it.name, Some(it.span)));
            let materials =
                materials.iter().map(|it| record(Sort::Material, &it.name, Some(it.span)));
            let mut names = std::collections::HashSet::new();
            let textures = textures.iter().filter(|it| names.insert(&it.name));
            let textures = textures.map(|it| record(Sort::Texture, &it.name, Some(it.header)));
            joints.chain(materials).chain(textures).collect()
        }
        Format::Gaf => {
            let gaf = ta::Gaf::parse(&*file.contents).map_err(|error| file.entry.blame(error))?;
            gaf.sequences.iter().map(|it| record(Sort::Sequence, &it.name, Some(it.span))).collect()
        }
        Format::Tdf if is_unit(place) => {
            let unit = Unit::read(place.clone()).await.map(|unit| Record {
                refers_to: unit.object().to_lowercase().trim_end_matches(".3do").to_owned(),
                ..record(Sort::Unit, unit.info.get("Name").unwrap_or(unit.code_name()), None)
            });
            unit.into_iter().collect()
        }
        _ => Vec::new(),
    })
}
