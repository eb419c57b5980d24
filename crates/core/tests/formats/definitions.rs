//! TDF as people write it, and COB's disassembly.

use hexcavate_core::ta::{Script, Section, Tdf};
use hexcavate_core::{ErrorKind, Format};
use hexcavate_samples::corpus;
use hexcavate_samples::ta::Cob;

use crate::dissect;

fn outline(section: &Section) -> String {
    let settings = section.settings.iter().map(|it| format!("{}={}", it.key, it.value));
    let inner = section.sections.iter().map(|it| format!("{}({})", it.name, outline(it)));
    settings.chain(inner).collect::<Vec<_>>().join("|")
}

/// The outline, and the line of each warning.
fn read(text: impl AsRef<[u8]>) -> (String, Vec<u32>) {
    let Tdf { root, warnings, .. } = Tdf::parse(text.as_ref()).unwrap();
    assert_eq!(dissect(Format::Tdf, text.as_ref()).unclaimed(), []);
    (outline(&root), warnings.iter().map(|it| it.line_and_column.unwrap().0).collect())
}

#[test]
fn spellings_of_one_file_read_alike() {
    let clean = "[Unit Info]\n{\nName=Big gun;\n[D]\n{\nx=1;\n}\n}\n";
    for text in [
        clean.to_owned(),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', ""),
        clean.replace('=', " \t= ").replace(';', " ; ;"),
        clean.replace('\n', " // [a] { b=c; }\n"),
        clean.replace('\n', "/* };\n */"),
        format!("\u{feff}{clean}\0\x1a"),
    ] {
        assert_eq!(read(&text), ("Unit Info(Name=Big gun|D(x=1))".into(), vec![]), "{text:?}");
    }
    assert_eq!(read(b"[a]{n=Gr\xf6\xdfe;}").0, "a(n=Größe)");
    assert_eq!(read("[a]{n=Größe;}").0, "a(n=Größe)");
    assert_eq!(read("[a]{y=oo\n oo;b=[x]={y};}").0, "a(y=oo\n oo|b=[x]={y})");
}

#[test]
fn damage_gives_what_can_be_read_with_a_warning_by_line() {
    for (text, outline, lines) in [
        ("[a]{\nx=1\ny=2;}", "a(x=1|y=2)", vec![2]),
        ("[a]{\nurl=http://b;\n}\n[c]{}", "a(url=http:)|c()", vec![2]),
        ("[a]{x=1;}\n}\n[b]{}", "a(x=1)|b()", vec![2]),
        ("[a]{\n\nby me\nx=1;}", "a(x=1)", vec![3]),
        ("\n[a]{x=1;\ny=", "a(x=1|y=)", vec![2, 3]),
        ("[a\n{x=1;}", "a(x=1)", vec![1]),
        ("[a]\nx=1;}", "a(x=1)", vec![1]),
    ] {
        assert_eq!(read(text), (outline.into(), lines), "{text:?}");
    }
    assert_eq!(Tdf::parse("[a]{".repeat(300).as_bytes()).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn numbers_are_read_as_c_reads_them_and_the_last_key_wins() {
    let root = Tdf::parse(b"a=12abc;b=.04;c=-56.8;d=none;e=1;E=+2;f=;").unwrap().root;
    let numbers = ["A", "b", "c", "d", "e", "f"].map(|key| root.number(key));
    assert_eq!(numbers, [Some(12.), Some(0.04), Some(-56.8), Some(0.), Some(2.), None]);
    assert_eq!(root.integer("c"), Some(-56));
}

#[test]
fn a_disassembly_names_its_operands_and_leaves_unreached_words_as_data() {
    let mut cob = Cob::new(4, 0);
    cob.routine("idle", 0, |it| _ = it.hide("flare"));
    // Words 5 and 6 are after a return, and the second looks like an instruction.
    cob.words(&[7, 0x1003_1000])
        .routine("Create", 0, |it| _ = it.for_ever(|it| _ = it.call("idle")));
    let lines = Script::parse(&cob.to_bytes()).unwrap().disassemble();
    let lines: Vec<_> =
        lines.iter().map(|it| (it.word, it.name, &*it.operands, it.target)).collect();
    assert_eq!(
        lines[..6],
        [
            (0, "hide", "flare", None),
            (2, "push", "1", None),
            (4, "return", "", None),
            (5, "data", "0x7 0x10031000", None),
            (7, "call-script", "idle, 0", Some(0)),
            (10, "jump", "7", Some(7)),
        ]
    );
}

#[test]
fn a_compilers_banner_is_shown_as_text() {
    let Some(path) = corpus("ta/odd/Omega.COB") else { return };
    let lines = Script::parse(&std::fs::read(path).unwrap()).unwrap().disassemble();
    assert!(lines.iter().any(|it| it.name == "data" && it.operands.contains("COBBLER")));
}
