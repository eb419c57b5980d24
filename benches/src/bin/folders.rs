//! Bulk commands on a folder of many small files of one kind, and on one of ten times as many.

use std::fs;
use std::process::{ExitCode, Stdio};

use hexcavate_benches::{command, enter, print_machine, run, verdict};
use hexcavate_samples::{j3d, ta};

const FILES: usize = 500;
const MOST_GROWTH: f64 = 20.0;
/// For each kind of folder, where the copies of each sample go.
const FOLDERS: [(&str, &[(&str, &str)]); 4] = [
    (
        "Units",
        &[
            ("objects3d", "model.3do"),
            ("scripts", "unit.cob"),
            ("units", "unit.fbi"),
            ("unitpics", "indexed.pcx"),
        ],
    ),
    ("Sprites", &[("anims", "textures.gaf")]),
    ("J3D models", &[("models", "model.bmd"), ("models", "ramp.bti"), ("models", "bend.bck")]),
    ("Meshes", &[("meshes", "grid.mesh")]),
];

fn main() -> ExitCode {
    let scratch = enter("folders");
    run(&mut command("cargo build --release --package hexcavate"));
    print_machine();
    let mut samples = [ta::small_files(), j3d::small_files()].concat();
    samples.push(("grid.mesh", b"ZMESH 2 2  0 1 1 0".to_vec()));
    let (source, output) = (format!("{scratch}/source"), format!("{scratch}/output"));
    let verbs = ["ls -r", "check", "extract -o OUT", "export -o OUT"];

    println!("CPU seconds for {FILES} of each file, and for ten times as many");
    let mut misses = Vec::new();
    for (title, places) in FOLDERS {
        let [small, large] = [FILES, 10 * FILES].map(|count| {
            let _ = fs::remove_dir_all(&source);
            for (folder, name) in places {
                let bytes = &samples.iter().find(|it| it.0 == *name).unwrap().1;
                let suffix = &name[name.find('.').unwrap()..];
                fs::create_dir_all(format!("{source}/{folder}")).unwrap();
                let copy = |index| fs::write(format!("{source}/{folder}/n{index}{suffix}"), bytes);
                (0..count).try_for_each(copy).unwrap();
            }
            verbs.map(|verb| {
                let time = |_| {
                    let _ = fs::remove_dir_all(&output);
                    let line = format!("target/release/hexcavate {verb} {source}");
                    run(command(&line.replace("OUT", &output)).stderr(Stdio::null())).cpu_seconds
                };
                (0..3).map(time).fold(f64::MAX, f64::min)
            })
        });
        for (verb, (small, large)) in verbs.iter().zip(small.iter().zip(large)) {
            let (verb, growth) = (verb.split(' ').next().unwrap(), large / small);
            println!("{title:<12} {verb:<8} {small:>7.3} {large:>7.3} {growth:>5.1} ×");
            misses
                .extend((growth > MOST_GROWTH).then(|| format!("{title}: {verb} grows too fast")));
        }
    }
    fs::remove_dir_all(scratch).unwrap();
    verdict(&misses)
}
