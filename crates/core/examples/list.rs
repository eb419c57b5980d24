//! Lists any archive or disc: `cargo run --example list -- totala1.hpi`.

use hexcavate_core::{Asset, Result};

fn main() -> Result<()> {
    let path = std::env::args().nth(1).expect("name an archive");
    let archive = Asset::open(path)?.archive()?;
    for member in archive.members.iter().filter(|member| !member.is_folder()) {
        println!("{:>10}  {}", member.size, archive.path(member).escape_debug());
    }
    Ok(())
}
