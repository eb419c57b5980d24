//! Writes a trial's seeds into a folder, for its fuzzer to start from. With no arguments, lists
//! the trials.

use std::path::Path;
use std::{env, fs, io};

use hexcavate_trials::{NAMES, Trial};

fn main() -> io::Result<()> {
    let args: Vec<_> = env::args().skip(1).collect();
    let [name, folder] = &args[..] else {
        println!("{}", NAMES.join("\n"));
        return Ok(());
    };
    fs::create_dir_all(folder)?;
    for (index, (_, input)) in Trial::named(name).seeds().enumerate() {
        fs::write(Path::new(folder).join(format!("seed-{index}")), input)?;
    }
    Ok(())
}
