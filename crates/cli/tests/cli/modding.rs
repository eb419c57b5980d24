//! `pack`, `set`, `import` and `extract --recursive`.

use std::fs;

use hexcavate_samples::gc::{self, Disc};
use hexcavate_samples::ta::{Hpi, Method};
use serde_json::json;
use tempfile::TempDir;

use crate::writing::files_under;
use crate::{desk, json, run, small, text, write};

const INNER: &str = "files/res/a.arc/in/b.szs/c.txt";

/// A text in a compressed U8, in a compressed RARC.
fn disc() -> Disc {
    let inner = gc::yaz0(&gc::u8_archive(&[("c.txt".into(), b"old".into())]));
    let members = [("in/b.szs".into(), inner), ("in/d.txt".into(), gc::yay0(b"packed alone"))];
    let files = vec![
        ("res/a.arc".into(), gc::yaz0(&gc::rarc("root", &members))),
        ("z.txt".into(), b"last".into()),
    ];
    Disc { game_code: "GHXE99".into(), title: "Dig".into(), dol: gc::dol(&[]), files }
}

fn cat(desk: &TempDir, path: &str) -> Vec<u8> {
    run(desk, &format!("cat {path}"), 0).stdout
}

#[test]
fn a_file_three_containers_deep_is_replaced_and_all_else_stays() {
    let desk = TempDir::new().unwrap();
    write(&desk, "game.gcz", disc().gcz());
    run(&desk, "extract game.gcz -o all --recursive", 0);
    let files = files_under(&desk.path().join("all/files"));
    assert_eq!(files, ["res/a.arc/in/b.szs/c.txt", "res/a.arc/in/d.txt", "z.txt"]);
    run(&desk, "pack game.gcz --with all -o same.iso", 0);
    assert!(fs::read(desk.path().join("same.iso")).unwrap() == disc().iso());

    let new = "a new text, which is longer than the room that the old one had";
    write(&desk, &format!("all/{INNER}"), new);
    write(&desk, "all/files/res/a.arc/in/d.txt", "given decoded");
    write(&desk, "all/files/more/e.txt", "added");
    let report = json(&desk, "pack game.gcz --with all --rename files/z.txt=y.txt -o mod.iso");
    assert_eq!(report["before"], disc().iso().len());
    assert!(report["warnings"].to_string().contains("a.arc grows from"));
    assert_eq!(text(&cat(&desk, &format!("mod.iso/{INNER}"))), new);
    assert_eq!(
        [cat(&desk, "mod.iso/files/more/e.txt"), cat(&desk, "mod.iso/files/y.txt")],
        [&b"added"[..], b"last"]
    );
    for (path, format, compression) in
        [("", "rarc", "Yaz0"), ("/in/b.szs", "u8", "Yaz0"), ("/in/d.txt", "text", "Yay0")]
    {
        let info = json(&desk, &format!("info mod.iso/files/res/a.arc{path}"));
        assert_eq!([&info["format"], &info["compression"]], [format, compression], "{path}");
    }

    run(&desk, "pack game.gcz --remove files/res/a.arc/in/b.szs -o less.iso", 0);
    assert_eq!(json(&desk, "ls less.iso/files/res/a.arc/in").as_array().unwrap().len(), 1);
    assert_eq!(cat(&desk, "less.iso/files/res/a.arc/in/d.txt"), gc::yay0(b"packed alone"));

    // With no original, each folder that has an archive's name is packed.
    run(&desk, "pack all -o afresh.iso", 0);
    assert_eq!(json(&desk, "info afresh.iso/files/res/a.arc")["format"], "rarc");
    assert_eq!(text(&cat(&desk, &format!("afresh.iso/{INNER}"))), new);
}

#[test]
fn the_suffix_chooses_the_kind_and_a_sources_own_kind_keeps_its_compression() {
    let desk = TempDir::new().unwrap();
    let members = [("a.txt".into(), b"a".into())];
    write(&desk, "packed.arc", gc::yaz0(&gc::rarc("root", &members)));
    write(&desk, "wii.szs", gc::yaz0(&gc::u8_archive(&members)));
    write(&desk, "mod/a.txt", "b");
    for (source, out, expected) in [
        ("packed.arc", "1.arc", json!(["rarc", "Yaz0"])),
        ("wii.szs", "2.szs", json!(["u8", "Yaz0"])),
        ("wii.szs", "3.arc", json!(["u8", null])),
        ("mod", "4.szs", json!(["rarc", "Yaz0"])),
        ("packed.arc", "5.GP3", json!(["hpi", null])),
    ] {
        run(&desk, &format!("pack {source} --with mod -o {out}"), 0);
        let info = json(&desk, &format!("info {out}"));
        assert_eq!(
            (json!([info["format"], info["compression"]]), cat(&desk, &format!("{out}/a.txt"))),
            (expected, b"b".into())
        );
    }
}

#[test]
fn what_cannot_be_saved_leaves_no_file() {
    let desk = TempDir::new().unwrap();
    write(&desk, "game.iso", disc().iso());
    write(&desk, "odd/files/한.txt", "Shift-JIS has no such letter");
    write(&desk, "clash/files/z.txt/a.txt", "a text holds no files");
    let before = files_under(desk.path());
    for (rest, cause) in [
        ("--with odd -o out.iso", "한.txt"),
        ("--with clash -o out.iso", "no folder or archive"),
        ("--remove files/none -o out.iso", "it has no files/none"),
        ("--rename files/z.txt=RES -o out.iso", "is taken"),
        ("-o out.rvz", ".iso"),
        ("-o out.zip", "nothing to share"),
        ("-o game.iso --force", "never replaced"),
    ] {
        let said = run(&desk, &format!("pack game.iso {rest}"), 1).stderr;
        assert!(text(&said).contains(cause), "{rest}: {}", text(&said));
    }
    assert_eq!(files_under(desk.path()), before);
}

#[test]
fn a_patch_turns_any_encoding_of_its_base_into_the_mod_and_refuses_another() {
    let desk = TempDir::new().unwrap();
    write(&desk, "game.rvz", disc().rvz());
    write(&desk, "game.iso", disc().iso());
    write(&desk, "other.iso", Disc { title: "Dug".into(), ..disc() }.iso());
    write(&desk, &format!("mod/{INNER}"), "new");
    run(&desk, "pack game.rvz --with mod -o mod.bps", 0);
    run(&desk, "pack game.iso --patch mod.bps -o mod.iso", 0);
    assert_eq!(cat(&desk, &format!("mod.iso/{INNER}")), b"new");
    assert!(
        text(&run(&desk, "pack other.iso --patch mod.bps -o no.iso", 1).stderr)
            .contains("other.iso")
    );
    assert!(!desk.path().join("no.iso").exists());
}

#[test]
fn a_zip_has_the_changed_files_of_a_wii_disc_and_tells_riivolution_of_them() {
    let desk = TempDir::new().unwrap();
    write(&desk, "game.rvz", disc().wii_rvz(&disc()));
    write(&desk, &format!("mod/{INNER}"), "new");
    run(&desk, "pack game.rvz --with mod -o no.iso", 1);
    let report = json(&desk, "pack game.rvz --with mod --remove files/z.txt -o R&D.zip");
    assert!(report["warnings"].to_string().contains("files/z.txt stays in the game"));
    let zip = fs::read(desk.path().join("R&D.zip")).unwrap();
    let archive = rawzip::ZipArchive::from_slice(&zip).unwrap();
    let members: Vec<_> = (archive.entries().map(Result::unwrap).map(|member| {
        let packed = archive.get_entry(member.wayfinder()).unwrap();
        (
            text(member.file_path().as_ref()).to_owned(),
            miniz_oxide::inflate::decompress_to_vec(packed.data()).unwrap(),
        )
    }))
    .collect();
    assert_eq!([&members[0].0, &members[1].0], ["files/res/a.arc", "riivolution/R&D.xml"]);
    write(&desk, "a.arc", &members[0].1);
    assert_eq!(cat(&desk, "a.arc/in/b.szs/c.txt"), b"new");
    for part in [
        r#"<id game="GHXE"/>"#,
        r#"name="R&amp;D""#,
        r#"disc="/res/a.arc" external="/files/res/a.arc""#,
    ] {
        assert!(text(&members[1].1).contains(part), "{part}");
    }
}

#[test]
fn set_edits_fields_and_a_ufo_of_the_changes_says_which_copy_the_game_prefers() {
    let desk = desk();
    let unit = |name: &str| {
        Hpi::new().file(name, "[UNITINFO]\r\n{\r\n\tName=Old;\r\n}", Method::Zlib).to_bytes()
    };
    write(&desk, "game/units.hpi", unit("units/a.fbi"));
    write(&desk, "game/rev31.gp3", unit("units/b.fbi"));
    run(&desk, "set game/units/a.fbi unitinfo/name=Größe -o units.hpi", 0);
    assert_eq!(cat(&desk, "units.hpi/units/a.fbi"), b"[UNITINFO]\r\n{\r\n\tName=Gr\xf6\xdfe;\r\n}");
    let warnings = |unit: &str| {
        json(
            &desk,
            &format!("set game/units/{unit}.fbi UNITINFO/Name=New --only-changes -o {unit}.ufo"),
        )["warnings"]
            .to_string()
    };
    assert_eq!(warnings("a"), "[]");
    assert!(warnings("b").contains("prefers game/rev31.gp3/units/b.fbi"));
    assert_eq!(json(&desk, "ls -r b.ufo")[1]["path"], "units/b.fbi");

    // The root's origin is at 16, in 16.16.
    run(
        &desk,
        "set game/objects3d/m.3do piece[0]/header/origin=1,2,3 piece[0].header.origin.x=-1 -o m.3do",
        0,
    );
    let mut expected = small("model.3do");
    expected[16..28]
        .copy_from_slice(&[-1 << 16, 2 << 16, 3_i32 << 16].map(i32::to_le_bytes).concat());
    assert_eq!(cat(&desk, "m.3do"), expected);
    assert!(
        text(&run(&desk, "set m.3do piece[0]/head=1 -o n.3do", 2).stderr).contains("header, name")
    );
    assert!(
        text(&run(&desk, "set m.3do piece[0]/header/vertex_count=9999 -o n.3do", 1).stderr)
            .contains("nothing is saved")
    );
}
