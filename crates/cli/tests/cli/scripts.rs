//! A script's text in and out, and what `check` says of it.

use std::fs;

use hexcavate_core::ta::Script;

use crate::{desk, run, text, write};

#[test]
fn a_script_is_compiled_with_its_includes_and_decompiled() {
    let desk = desk();
    write(
        &desk,
        "work/unit.bos",
        "\u{feff}#include \"..\\Lib\\NAP.h\"\r\npiece fin;\r\nCreate() { NAP; }\r\n",
    );
    write(&desk, "lib/nap.h", b"// \xa9 1997\n#define NAP sleep 150\x1a");
    run(&desk, "import work/unit.bos -o unit.cob", 0);
    let script = Script::parse(&fs::read(desk.path().join("unit.cob")).unwrap()).unwrap();
    assert_eq!(script.code[..3], [0x1002_1001, 150, 0x1001_3000]);
    run(&desk, "export unit.cob -o again.bos", 0);
    assert!(fs::read_to_string(desk.path().join("again.bos")).unwrap().contains("\tsleep 150;\n"));

    write(&desk, "secret.h", "#define NAP sleep 1");
    write(&desk, "work/deep/far.bos", "#include \"../../secret.h\"");
    let error = run(&desk, "import work/deep/far.bos -o far.cob", 1).stderr;
    assert!(text(&error).contains("far.bos at line 1, column 10"), "{}", text(&error));
    assert!(!desk.path().join("far.cob").exists());
}

#[test]
fn check_warns_of_missing_scripts_and_busy_loops() {
    let desk = desk();
    write(&desk, "scripts/a.bos", "Spin() { while (1) {} } B() { asm { start_script 9, 0; } }");
    write(&desk, "scripts/b.bos", "Create() { start-script Walk(); }");
    run(&desk, "import scripts/a.bos -o scripts/a.cob", 0);
    let lines = run(&desk, "check scripts --json", 0).stdout;
    let kinds = text(&lines).lines().map(|line| {
        let line: serde_json::Value = serde_json::from_str(line).unwrap();
        let kinds =
            line["problems"].as_array().unwrap().iter().map(|it| it["kind"].as_str().unwrap());
        format!("{} {}", line["path"].as_str().unwrap(), kinds.collect::<Vec<_>>().join(" "))
    });
    let expected = [
        "a.bos missing-script busy-loop",
        "a.cob missing-script busy-loop",
        "b.bos missing-script",
    ];
    assert_eq!(kinds.collect::<Vec<_>>(), expected);
}
