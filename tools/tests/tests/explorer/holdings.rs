//! Whether every file of a disc opens, and the map of what it holds.

use hexcavate_engine::Explorer;
use hexcavate_protocol::Session;
use hexcavate_protocol::messages::{StudyReply, StudyRequest};
use hexcavate_samples::gc::rarc;
use hexcavate_samples::sound::bas;
use hexcavate_samples::{corpus, games, small_tables};
use hexcavate_vfs::disk;
use pollster::block_on;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::sounds::data_of;
use crate::stage_files::check_all;
use crate::{exported, info_of, media_folder, mount, mount_owned, open};

#[test]
fn there_is_a_sample_of_each_kind_and_every_byte_of_it_is_explained() {
    let others = small_tables::total_annihilation().into_iter().map(|it| (it.0.into(), it.1));
    let all = check_all(&mount_owned(media_folder().into_iter().chain(others).collect()), "");
    let odd = Vec::from_iter(all.iter().filter(|it| !it.ok || it.unclaimed > 0));
    assert!(odd.is_empty(), "{odd:?}");
    let kinds = "ast afc aw baa aaf thp bms bas raw-sound bmg bfn blo tpl bnr jpa jpc dol rel symbol-map \
        prm ymp spc pad canm lbd amp bmp psd shades kingdoms-gui";
    for kind in kinds.split(' ') {
        assert!(all.iter().any(|it| it.format == kind), "{kind}");
    }
}

#[test]
fn a_survey_gives_sizes_and_an_archive_is_explained_as_far_as_its_members_are() {
    let archive = rarc("a", &[("a.bas".into(), bas(&[(1, 0.0)])), ("b.xyz".into(), vec![1; 120])]);
    let size = archive.len() as u64;
    let session = Session::new(mount(vec![("top/a/b.arc", archive), ("top/c.xyz", vec![1; 7])]));
    let study = |request| block_on(session.study(request)).unwrap();
    let StudyReply::Survey(survey) = study(StudyRequest::Survey { path: "top".into() }) else {
        panic!()
    };
    assert_eq!(survey.files, [("a/b.arc".into(), size), ("c.xyz".into(), 7)]);
    let StudyReply::Explain(own) = study(StudyRequest::Explain { path: "top/a/b.arc".into() })
    else {
        panic!()
    };
    // 40 bytes of 160.
    assert_eq!((&*own.format, own.share), ("RARC archive", 0.25));
    assert_eq!(open(&session, "top").banner, None);
    assert_eq!(
        open(&Session::new(mount_owned(media_folder())), "").banner.as_deref(),
        Some("files/opening.bnr")
    );
}

#[test]
fn real_files_have_the_expected_values() {
    let (Some(root), Some(table)) = (games(""), corpus("../real/expected-media.tsv")) else {
        return;
    };
    let explorer = block_on(Explorer::mount(vec![disk::mount(&root).unwrap()])).unwrap();
    let table = std::fs::read_to_string(table).unwrap();
    for row in table.lines().skip(1) {
        let [path, format, expected] = row.split('\t').collect::<Vec<_>>()[..] else { panic!() };
        let mut info = info_of(&explorer, path).unwrap();
        assert_eq!(info["format"], format, "{path}");
        if format == "ast" {
            let hash = Sha256::digest(data_of(&exported(&explorer, path, "")));
            info["pcm_sha256"] =
                String::from_iter(hash.iter().map(|it| format!("{it:02x}"))).into();
        }
        for (key, value) in serde_json::from_str::<Value>(expected).unwrap().as_object().unwrap() {
            assert_eq!(&info[key], value, "{path}: {key}");
        }
    }
    assert!(table.lines().count() > 100);
}
