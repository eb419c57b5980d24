use std::fs;

use hexcavate_samples::gc::{self, Disc};
use serde_json::json;
use tempfile::TempDir;

use crate::{json, run, text, write};

const TEXT: &[u8] = b"Dig here. Dig here. Dig here.";

fn disc() -> Disc {
    let archive = gc::rarc("root", &[("in/a.txt".into(), gc::yay0(TEXT))]);
    let files = vec![("res/a.arc".into(), gc::yaz0(&archive)), ("表.txt".into(), TEXT.into())];
    Disc { game_code: "GHXJ99".into(), title: "Dig".into(), dol: gc::dol(&[]), files }
}

#[test]
fn an_image_lists_extracts_and_checks_as_its_folder_does() {
    let (desk, disc) = (TempDir::new().unwrap(), disc());
    write(&desk, "alone/game.gcz", disc.gcz());
    run(&desk, "extract alone/game.gcz -o wii/DATA", 0);
    for (path, bytes) in disc.extracted() {
        assert_eq!(fs::read(desk.path().join("wii/DATA").join(&path)).unwrap(), bytes, "{path}");
    }
    assert_eq!(json(&desk, "ls alone")[0]["path"], "game.gcz");
    let listing = json(&desk, "ls -r alone/game.gcz");
    for top in ["alone/game.gcz", "wii", "wii/DATA"] {
        assert_eq!(json(&desk, &format!("ls -r {top}")), listing);
        assert_eq!(json(&desk, &format!("info {top}"))["entries"], 7);
        assert!(text(&run(&desk, &format!("check {top}"), 0).stdout).ends_with(" 0 failed\n"));
        let cat = format!("cat {top}/files/res/a.arc/in/a.txt --decompress");
        assert_eq!(run(&desk, &cat, 0).stdout, TEXT);
    }
    run(&desk, "ls wii/DATA/typo/files", 1);
}

#[test]
fn cat_writes_what_is_stored_unless_told_otherwise() {
    let (desk, disc) = (TempDir::new().unwrap(), disc());
    write(&desk, "game.ciso", disc.ciso());
    let cat = |rest: &str| run(&desk, &format!("cat game.ciso{rest}"), 0).stdout;
    assert_eq!(cat("/files/res/a.arc"), disc.files[0].1);
    assert!(cat("/files/res/a.arc --decompress").starts_with(b"RARC"));
    assert_eq!(cat("/files/res/a.arc/in/a.txt"), gc::yay0(TEXT));
    assert!(cat(" --layer decoded") == disc.iso());
    let first_field = |layer: &str| {
        let all = json(&desk, &format!("dissect game.ciso/files/res/a.arc --layer {layer}"));
        json!([all["unclaimed"], all["fields"][0]["children"][0]["value"]])
    };
    assert_eq!(
        [first_field("decoded"), first_field("stored")],
        [json!([0, "RARC"]), json!([0, "Yaz0"])]
    );
}

#[test]
fn what_cannot_be_opened_exits_1_and_says_why() {
    let desk = TempDir::new().unwrap();
    write(&desk, "wii.iso", disc().wii_partition());
    write(&desk, "other.arc", b"SARC\x14\0\xff\xfe");
    for (name, words) in [("wii.iso", "dolphin-tool convert"), ("other.arc", "Switch SARC")] {
        for verb in ["ls", "info", "check", "dissect"] {
            // A kind that is not read is no damage.
            let code = i32::from((verb, name) != ("check", "other.arc"));
            let output = run(&desk, &format!("{verb} {name}"), code);
            let message = text(&output.stderr);
            assert!(message.contains(name) && message.contains(words), "{verb}: {message}");
        }
    }
}
