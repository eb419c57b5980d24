//! Loads a model out of an archive: `cargo run --example pieces -- totala1.hpi objects3d/armcom.3do`.

use hexcavate_core::{Asset, Result, ta};

fn main() -> Result<()> {
    let mut paths = std::env::args().skip(1);
    let outermost = Asset::open(paths.next().expect("name a model, or an archive and its member"))?;
    let model: ta::Model = paths.try_fold(outermost, |asset, path| asset.member(&path))?.parse()?;
    for piece in &model.pieces {
        println!("{:?}: {} vertices", piece.name, piece.vertices.len());
    }
    Ok(())
}
