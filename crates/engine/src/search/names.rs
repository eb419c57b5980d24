//! The names inside one file.

use hexcavate_core::{Format, Result, j3d, ta};
use hexcavate_vfs::File;

use super::{Record, UnitsModel};
use crate::Explorer;
use crate::page::protocol::{Place, Sort};
use crate::ta::game::Located;
use crate::ta::unit::{Unit, is_unit};

pub(super) async fn inside(
    explorer: &Explorer,
    index: usize,
    place: &Located,
    file: &File,
) -> Result<Vec<Record>> {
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
        Format::Tdf if is_unit(&place.entry) => {
            let Some(unit) = Unit::read(place.clone()).await else { return Ok(Vec::new()) };
            let way = explorer.way_to_model(&unit, &explorer.game_around(&place.path).await?).await;
            let model = way.map(|(model, keys)| {
                let (full_path, place) =
                    (model.entry.full_path(), Place { path: model.path, keys });
                Box::new(UnitsModel { full_path, place })
            });
            let name = unit.info.get("Name").unwrap_or(unit.code_name());
            vec![Record { model, ..record(Sort::Unit, name, None) }]
        }
        _ => Vec::new(),
    })
}
