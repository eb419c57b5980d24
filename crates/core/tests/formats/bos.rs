//! BOS both ways, against words worked out by hand and against real compilers' output.

use std::path::{Path, PathBuf};

use hexcavate_core::ta::Script;
use hexcavate_core::ta::bos::{Dialect, Source, decompile};
use hexcavate_core::{ErrorKind, decode_text};
use hexcavate_samples::{case, corpus, games};

const PUSH: u32 = 0x1002_1001;
const RETURN: u32 = 0x1006_5000;
const JUMP: u32 = 0x1006_4000;
const UNLESS: u32 = 0x1006_6000;
const SLEEP: u32 = 0x1001_3000;

fn script_of(source: &Source) -> Script {
    Script::parse(&source.compile(Dialect::default()).unwrap().bytes).unwrap()
}

fn compiled(text: &str) -> Script {
    script_of(&Source::new("unit.bos", text))
}

fn failure(text: &str) -> String {
    Source::new("unit.bos", text).compile(Dialect::default()).unwrap_err().to_string()
}

#[test]
fn statements_give_the_words_of_the_instruction_table() {
    let script = compiled(
        "piece base, gun; static-var aim;
         Create(h) { while (aim) { turn gun to y-axis <90> speed h; } move gun to z-axis [-2] now; }",
    );
    // 90 × 65536 / 360 = 16384, and 2 × 163840 = 327680.
    #[rustfmt::skip]
    let expected = [
        0x1002_2000,
        0x1002_1004, 0, UNLESS, 14,
        0x1002_1002, 0, PUSH, 16384, 0x1000_2000, 1, 1,
        JUMP, 1,
        PUSH, -327_680_i32 as u32, 0x1000_b000, 1, 2,
        PUSH, 0, RETURN,
    ];
    assert_eq!(script.code, expected);
    assert_eq!((script.statics, &script.pieces[..]), (1, &["base".into(), "gun".into()][..]));
}

#[test]
fn a_comment_chooses_the_dialect() {
    let text = "// hexcavate: compiler=scriptor linear=65536 version=6\nA() { sleep <2> + [1.5]; }";
    let expected = [PUSH, 2 * 182, PUSH, 98304, 0x1003_1000, SLEEP, 0x1002_2000, RETURN];
    assert_eq!((compiled(text).version, compiled(text).code), (6, expected.into()));
}

#[test]
fn the_preprocessor_includes_chooses_and_replaces() {
    let text = "#define N 2\r\n#include \"Lib\\Nap.H\"\r\nA() {\r\n#if N > 1 && !defined(M)\r\n\
                NAP(N)\r\n#elif 1\r\nsleep 9;\r\n#endif\r\n}";
    let mut source = Source::new("unit.bos", text);
    assert_eq!(Source::includes(text), ["Lib\\Nap.H"]);
    source.add("lib/nap.h", "#define NAP(time) \\\n sleep time * 3;");
    let code = [PUSH, 2, PUSH, 3, 0x1003_3000, SLEEP, PUSH, 0, RETURN];
    assert_eq!(script_of(&source).code, code);
    assert_eq!(source.compile(Dialect::default()).unwrap().lines, [(0, 5), (6, 9)]);
}

#[test]
fn an_error_gives_the_file_line_and_column() {
    let error = failure("A()\n{\n\tsleep 1\n}");
    assert_eq!(error, "unit.bos at line 4, column 1 (0xf): expected \";\", found \"}\"");
    assert!(failure("A() { start-script B(); }").contains("column 20 (0x13): the script \"B\" is"));
    assert!(failure("A() { sleep [99999]; }").contains("does not fit"));
    assert!(failure("A() { /* sleep 1; }").contains("never closed"));
    let mut source = Source::new("unit.bos", "#include \"a.h\"");
    source.add("a.h", "\nA() { sleep x; }");
    let error = source.compile(Dialect::default()).unwrap_err();
    assert_eq!((error.file(), error.line_and_column()), (Some("a.h"), Some((2, 13))));
}

#[test]
fn include_loops_runaway_macros_and_deep_nesting_meet_a_limit() {
    let mut looped = Source::new("unit.bos", "#include \"a.h\"");
    looped.add("a.h", "#include \"b.h\"");
    looped.add("b.h", "#include \"a.h\"\n#include \"a.h\"");
    let doubling: String = (0..40).map(|n| format!("#define M{n} M{0} M{0}\n", n + 1)).collect();
    let texts = [
        doubling + "M0",
        format!("#define F(x) x x\n{}1{}", "F(".repeat(50), ")".repeat(50)),
        format!("A() {{ sleep {}", "(".repeat(100_000)),
        format!("A() {}", "{".repeat(100_000)),
    ];
    for source in texts.iter().map(|text| Source::new("unit.bos", text)).chain([looped]) {
        assert_eq!(source.compile(Dialect::default()).unwrap_err().kind(), ErrorKind::Limit);
    }
}

#[test]
fn a_script_comes_back_as_it_would_be_written() {
    let text = "// hexcavate: compiler=cavedog linear=163840 version=4

#define HEALTH 4

piece base, gun;
static-var static_0;

AimPrimary(heading, pitch)
{
	while (get HEALTH < 50 && !static_0)
	{
		if (heading == 0)
		{
			turn gun to x-axis <0> - pitch speed <150>;
			break;
		}
		else
		{
			move gun to z-axis [2.5] now;
		}
		sleep (heading + 1) * rand(1, 3);
	}
	return 1;
}
";
    assert_eq!(decompile(&compiled(text)).unwrap(), text);
}

#[test]
fn whatever_the_words_are_they_come_back() {
    let rng = &mut fastrand::Rng::with_seed(7);
    let sound = compiled(
        "piece a, \"b c\"; static-var s;
         A(x) { for (x = 0; x < 3; ++x) { if (s) hide a; else start-script B(x); } }
         B(y) { while (y) { y = y - 1; emit-sfx 257 from \"b c\"; } }",
    );
    for _ in 0..300 {
        let mut script = sound.clone();
        let len = script.code.len();
        match rng.u8(..8) {
            0 => script.routines[rng.usize(..2)].entry = rng.u32(..len as u32 + 9),
            1..4 => script.code[rng.usize(..len)] = rng.u32(..len as u32),
            _ => script.code[rng.usize(..len)] = sound.code[rng.usize(..len)],
        }
        let again = compiled(&decompile(&script).unwrap());
        assert_eq!((again.code, again.routines), (script.code, script.routines));
    }
}

#[test]
fn only_loops_that_cannot_end_or_pause_are_busy() {
    for (body, is_busy) in [
        ("while (TRUE) { hide a; }", true),
        ("while (s) { i = i + 1; }", true),
        ("while (1) { i = i + 1; if (i > 3) hide a; }", true),
        ("while (get 17) {}", true),
        ("while (TRUE) { sleep 1; }", false),
        ("while (s) { wait-for-turn a around x-axis; }", false),
        ("while (i < 9) { i = i + 1; }", false),
        ("while (1) { i = i + 1; if (i > 3) return 0; }", false),
    ] {
        let script = compiled(&format!("piece a; static-var s; A(i) {{ {body} }}"));
        assert_eq!(script.busy_loops(), Vec::from_iter(is_busy.then_some(1)), "{body}");
    }
    assert_eq!(compiled("A() { sleep 1; asm { start_script 7, 0; } }").missing_routines(), [3]);
}

fn scripts_below(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_script =
        |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("cob"));
    let below = |path: PathBuf| if path.is_dir() { scripts_below(&path) } else { vec![path] };
    paths.flat_map(below).filter(is_script).collect()
}

#[test]
fn real_scripts_come_back_and_nearly_all_without_assembly() {
    for (folder, least) in [(corpus("ta/game"), 100), (corpus("ta/odd"), 0), (games(""), 99)] {
        let (paths, mut plain) = (folder.map(|it| scripts_below(&it)).unwrap_or_default(), 0);
        for path in &paths {
            let script = Script::parse(&std::fs::read(path).unwrap()).unwrap();
            let text = decompile(&script).unwrap();
            assert_eq!(compiled(&text).code, script.code, "{}", path.display());
            match text.contains("asm\n") {
                true => eprintln!("{} has assembly", path.display()),
                false => plain += 1,
            }
        }
        eprintln!("{plain} of {} are plain BOS", paths.len());
        assert!(100 * plain >= least * paths.len());
    }
}

fn in_any_case(folder: &Path, name: &str) -> Option<Vec<u8>> {
    let mut entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap());
    std::fs::read(entries.find(|it| it.file_name().eq_ignore_ascii_case(name))?.path()).ok()
}

#[test]
fn real_sources_compile_to_their_scripts() {
    let (Some(games), Some(list)) = (games(""), case("../real/bos-pairs.txt")) else { return };
    let (list, mut failures) = (std::fs::read_to_string(list).unwrap(), Vec::new());
    for path in list.lines().map(|line| games.join(line)) {
        let read = |name: &str| in_any_case(path.parent().unwrap(), name);
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let text = decode_text(&read(&format!("{stem}.bos")).unwrap()).into_owned();
        let (mut source, mut waiting, mut seen) =
            (Source::new(stem, &text), vec![text], Vec::new());
        while let Some(text) = waiting.pop() {
            for name in Source::includes(&text) {
                if let Some(bytes) = read(name).filter(|_| !seen.contains(&name.to_owned())) {
                    seen.push(name.to_owned());
                    source.add(name, &decode_text(&bytes));
                    waiting.push(decode_text(&bytes).into_owned());
                }
            }
        }
        let expected = Script::parse(&read(&format!("{stem}.cob")).unwrap()).unwrap();
        match source.compile_like(&expected).and_then(|it| Script::parse(&it.bytes)) {
            Ok(own) if own.is_same_program(&expected) => {}
            Ok(own) => {
                let at = own.code.iter().zip(&expected.code).position(|(a, b)| a != b);
                let words =
                    at.map(|at| (own.code[at], expected.code[at], expected.routine_at(at as u32)));
                failures.push(format!("{stem} differs at {at:?}: {words:?}"));
            }
            Err(error) => failures.push(error.to_string()),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
