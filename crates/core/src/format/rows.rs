//! The one list of formats: how each is recognised, dissected and, if it holds files, opened.

use super::row::{Kind, Row, formats, whole};
use crate::*;

#[cfg(feature = "j3d")]
macro_rules! j3d_animation {
    ($magic:literal) => {
        // Backups and other programs' files have these suffixes too.
        whole!(j3d::animation::read).big_endian().when(|f| f.begins($magic)).shares_suffix()
    };
}

/// These have no `when`: [`oogl::parse::sniff::detect`] tells them apart in one look.
#[cfg(feature = "oogl")]
macro_rules! geomview {
    ($expected:ident) => {
        Row::new(|input| oogl::parse::read(input, oogl::Expected::$expected).map(drop))
            .big_endian()
            .kind(Kind::Oogl)
    };
}

/// A format that is nothing but a directory and its files.
#[cfg(feature = "gc")]
macro_rules! directory {
    ($read:path) => {
        Row::new(|input| archive::dissect(input, $read)).opens(|file| archive::open(file, $read))
    };
}

#[cfg(feature = "gc")]
macro_rules! disc {
    ($module:ident) => {
        Row::layered(gc::$module::layers)
            .opens(|file| gc::$module::image(file)?.open())
            .kind(Kind::Disc)
    };
}

// Each is: cargo feature, variant, id, title, suffixes => how it is read. Surer signs come first.
formats! {
    /// It is how a mod hides one of the game's files.
    Empty "empty" "Empty file" [] => Row::UNREAD.when(|f| {
        // An empty MESH is a failed export, which deserves its error.
        let named = Format::from_name(f.name);
        f.size == 0 && !(named.is_oogl() && named.row().owns_suffix)
    });
    "ta" Hpi "hpi" "HPI archive" ["hpi" "ufo" "ccx" "gp3" "gpf" "kmp"] =>
        Row::layered(ta::hpi::layers).opens(ta::hpi::open).when(|f| ta::hpi::sniff(f.head));
    "media" Jpeg "jpeg" "JPEG picture" ["jpg" "jpeg"] =>
        whole!(jpeg::read).big_endian().when(|f| jpeg::sniff(f.head)).shares_suffix();
    // Games give this suffix to MP3 and to headerless samples too.
    "media" Wav "wav" "WAV sound" ["wav"] =>
        whole!(wav::read).when(|f| wav::sniff(f.head)).shares_suffix();
    "media" Bmp "bmp" "BMP picture" ["bmp"] =>
        whole!(bitmap::read_bmp).when(|f| bitmap::sniff_bmp(f.head)).shares_suffix();
    "media" Psd "psd" "Photoshop document" ["psd"] =>
        whole!(bitmap::read_psd).big_endian().when(|f| f.begins(b"8BPS\0\x01")).shares_suffix();
    "media" Glb "glb" "glTF model" ["glb"] =>
        whole!(glb::read).when(|f| f.begins(b"glTF") && f.is_binary()).shares_suffix();

    "j3d" Bmd "bmd" "BMD model" ["bmd"] =>
        whole!(j3d::model::read_model).big_endian().when(|f| f.begins(b"J3D2bmd"));
    /// A BMD with its materials repeated as display lists.
    "j3d" Bdl "bdl" "BDL model" ["bdl"] =>
        whole!(j3d::model::read_model).big_endian().when(|f| f.begins(b"J3D2bdl"));
    /// They replace a model's, with their textures.
    "j3d" Bmt "bmt" "BMT materials" ["bmt"] =>
        whole!(j3d::model::read_set).big_endian().when(|f| f.begins(b"J3D2bmt"));
    "j3d" Bck "bck" "BCK joint animation" ["bck"] => j3d_animation!(b"J3D1bck");
    "j3d" Bca "bca" "BCA joint animation" ["bca"] => j3d_animation!(b"J3D1bca");
    "j3d" Btk "btk" "BTK texture animation" ["btk"] => j3d_animation!(b"J3D1btk");
    "j3d" Brk "brk" "BRK colour animation" ["brk"] => j3d_animation!(b"J3D1brk");
    "j3d" Bpk "bpk" "BPK colour animation" ["bpk"] => j3d_animation!(b"J3D1bpk");
    "j3d" Btp "btp" "BTP texture swaps" ["btp"] => j3d_animation!(b"J3D1btp");
    "j3d" Bva "bva" "BVA visibility animation" ["bva"] => j3d_animation!(b"J3D1bva");
    "j3d" Blk "blk" "BLK blend-shape animation" ["blk"] => j3d_animation!(b"J3D1blk");
    "j3d" Bla "bla" "BLA blend-shape animation" ["bla"] => j3d_animation!(b"J3D1bla");
    /// What a BLK or BLA mixes a model's vertices from.
    "j3d" Bls "bls" "BLS blend shapes" ["bls"] =>
        whole!(j3d::clusters::read).big_endian().when(|f| f.begins(b"J3D1bls")).shares_suffix();
    /// One of a rarer kind, which is recognised but not read.
    "j3d" J3dAnimation "j3d-animation" "J3D animation" ["bxk" "bxa" "bpa"] =>
        whole!(j3d::animation::read_unplayed).big_endian()
            .when(|f| f.begins(b"J3D1")).shares_suffix();
    "j3d" Bti "bti" "BTI texture" ["bti"] => whole!(gx::texture::read_bti).big_endian()
        .when(|f| f.has_suffix && gx::texture::sniff(f.head));

    "sound" Ast "ast" "AST stream" ["ast"] =>
        Row::new(|it| sound::stream::whole(sound::stream::read_ast(it))).big_endian()
            .when(|f| f.begins(b"STRM") && f.is_binary()).shares_suffix();
    "sound" Afc "afc" "AFC stream" ["afc"] =>
        Row::new(|it| sound::stream::whole(sound::stream::read_afc(it))).big_endian()
            .when(|f| f.has_suffix && f.head.get(12..14) == Some(&[0, 16])).shares_suffix();
    /// Its name ends in `.wav`, but it has no WAV's header.
    "sound" RawSound "raw-sound" "Raw sound" [] =>
        Row::new(|it| sound::stream::whole(sound::stream::read_raw(it)))
            .when(sound::stream::sniff::raw);
    "sound" Thp "thp" "THP film" ["thp"] =>
        Row::layered(sound::film::layers).big_endian().when(|f| f.begins(b"THP\0")).shares_suffix();
    "sound" Baa "baa" "BAA sound bank" ["baa"] => whole!(sound::Bank::dissect).big_endian()
        .when(|f| f.begins(b"AA_<") && f.is_binary()).shares_suffix();
    // A film editor's projects have this suffix too.
    "sound" Aaf "aaf" "AAF sound bank" ["aaf"] => whole!(sound::Bank::dissect).big_endian()
        .when(|f| f.has_suffix && f.begins(&[0; 3])).shares_suffix();
    /// Only a bank says where each wave begins.
    "sound" Aw "aw" "AW waves" ["aw"] =>
        Row::new(|it| it.claim("samples", Span::new(0, it.source.size()))).big_endian()
            .when(|f| f.has_suffix && f.is_binary()).shares_suffix();
    "sound" Bms "bms" "BMS sequence" ["bms"] => Row::new(sound::sequence::read).big_endian()
        .when(|f| f.has_suffix && f.is_binary()).shares_suffix();
    "sound" Bas "bas" "BAS animation sounds" ["bas"] =>
        whole!(sound::sequence::read_animation_sounds).big_endian()
            .when(|f| f.has_suffix && f.begins(&[0])).shares_suffix();
    "screen" Bmg "bmg" "BMG text" ["bmg"] => whole!(screen::Messages::dissect).big_endian()
        .when(|f| f.begins(b"MESGbmg1\0")).shares_suffix();
    "screen" Bfn "bfn" "BFN font" ["bfn"] => whole!(screen::Font::dissect).big_endian()
        .when(|f| f.begins(b"FONTbfn1")).shares_suffix();
    "screen" Blo "blo" "BLO layout" ["blo"] => whole!(screen::Screen::dissect).big_endian()
        .when(|f| f.begins(b"SCRNblo")).shares_suffix();
    "screen" Tpl "tpl" "TPL textures" ["tpl"] => whole!(screen::Tpl::dissect).big_endian()
        .when(|f| f.begins(screen::pictures::TPL_MAGIC)).shares_suffix();
    "screen" Bnr "bnr" "Disc banner" ["bnr"] => whole!(screen::Banner::dissect).big_endian()
        .when(|f| f.begins(b"BNR1\0") || f.begins(b"BNR2\0")).shares_suffix();
    "particles" Jpc "jpc" "JPC particles" ["jpc"] => whole!(particles::Particles::dissect)
        .big_endian().when(|f| f.begins(b"JPAC") && f.is_binary()).shares_suffix();
    "particles" Jpa "jpa" "JPA particles" ["jpa"] => whole!(particles::Particles::dissect)
        .big_endian().when(|f| f.begins(b"JEFFjpa1")).shares_suffix();
    "code" Rel "rel" "REL module" ["rel"] => whole!(code::Rel::dissect).big_endian()
        .when(|f| f.has_suffix && code::rel::sniff(f.head)).shares_suffix();
    "code" SymbolMap "symbol-map" "Symbol map" ["map"] => whole!(text::read_lines).kind(Kind::Text)
        .when(|f| f.has_suffix && code::map::sniff(f.head)).shares_suffix();

    "gc" Rarc "rarc" "RARC archive" ["arc" "rarc" "szs" "szp" "carc"] =>
        directory!(gc::rarc::read_directory).big_endian()
            .when(|f| gc::rarc::sniff(f.head)).shares_suffix();
    "gc" U8 "u8" "U8 archive" ["u8"] => directory!(gc::u8_archive::read_directory).big_endian()
        .when(|f| f.begins(gc::u8_archive::MAGIC)).shares_suffix();
    /// `gc::Compression` gives the file inside.
    "gc" Yaz0 "yaz0" "Yaz0 stream" ["szs" "yaz0"] =>
        Row::new(|input| gc::Compression::Yaz0.read(input)).big_endian()
            .when(|f| gc::Compression::Yaz0.sniff(f.head));
    /// `gc::Compression` gives the file inside.
    "gc" Yay0 "yay0" "Yay0 stream" ["szp" "yay0"] =>
        Row::new(|input| gc::Compression::Yay0.read(input)).big_endian()
            .when(|f| gc::Compression::Yay0.sniff(f.head));
    /// It is only named.
    "gc" OtherArchive "other-archive" "Another program's archive" ["arc"] =>
        Row::new(|input| gc::foreign::refuse(input.source))
            .opens(|file| gc::foreign::refuse(&*file)).when(|f| gc::foreign::sniff(f.head));
    "gc" Rvz "rvz" "RVZ disc image" ["rvz"] =>
        disc!(wia).big_endian().when(|f| f.begins(gc::wia::RVZ_MAGIC));
    "gc" Wia "wia" "WIA disc image" ["wia"] =>
        disc!(wia).big_endian().when(|f| f.begins(gc::wia::WIA_MAGIC));
    "gc" Gcz "gcz" "GCZ disc image" ["gcz"] => disc!(gcz).when(|f| f.begins(gc::gcz::MAGIC));
    "gc" Ciso "ciso" "CISO disc image" ["ciso"] =>
        disc!(ciso).when(|f| f.begins(gc::ciso::MAGIC) && f.is_binary());
    /// It is encrypted, and so is only recognised.
    "gc" Wbfs "wbfs" "WBFS disc image" ["wbfs"] =>
        Row::new(gc::wii::read_wbfs).opens(|_| Err(gc::wii::refusal(false))).big_endian()
            .kind(Kind::Disc).shares_suffix()
            .when(|f| f.begins(gc::wii::WBFS_MAGIC) && f.is_binary());
    /// A small disc inside a demo disc, which is only recognised.
    "gc" Tgc "tgc" "TGC disc image" ["tgc"] =>
        Row::new(|_| gc::disc::refuse_tgc()).opens(|_| gc::disc::refuse_tgc()).big_endian()
            .when(|f| f.begins(gc::disc::TGC_MAGIC)).shares_suffix();
    /// A disc's `sys/boot.bin`.
    "gc" DiscHeader "boot" "Disc header" [] => Row::new(gc::boot::read_header_alone).big_endian()
        .when(|f| gc::boot::sniff_alone(f.name, f.head, f.size));
    /// A flat GameCube or Wii one, also as NKit leaves it.
    "gc" Gcm "gcm" "Disc image" ["iso" "gcm"] =>
        Row::layered(|file| vec![gc::disc::Image::flat(file).layer()]).big_endian().kind(Kind::Disc)
            .opens(|file| gc::disc::Image::flat(file).open()).when(|f| gc::boot::sniff(f.head));
    /// A disc's `sys/bi2.bin`.
    "gc" Bi2 "bi2" "Disc settings" [] => Row::new(|input| gc::boot::read_bi2(input, 0)).big_endian()
        .when(|f| gc::boot::sniff_bi2(f.name, f.size));
    /// A disc's `sys/apploader.img`.
    "gc" Apploader "apploader" "Apploader" [] => Row::new(gc::boot::read_apploader_alone)
        .big_endian().when(|f| gc::boot::sniff_apploader(f.name));
    /// A disc's `sys/fst.bin`.
    "gc" Fst "fst" "Disc file table" [] =>
        Row::new(gc::fst::read_alone).big_endian().when(|f| gc::fst::sniff(f.name, f.head));
    "gc" Dol "dol" "DOL executable" ["dol"] =>
        Row::new(gc::dol::read).big_endian().when(|f| gc::dol::sniff(f.head));

    "tp" Dzs "dzs" "DZS stage" ["dzs"] => Row::new(|it| tp::chunks::dissect(it, Format::Dzs))
        .big_endian().when(|f| f.has_suffix && tp::chunks::sniff(f.head, f.size));
    "tp" Dzr "dzr" "DZR room" ["dzr"] => Row::new(|it| tp::chunks::dissect(it, Format::Dzr))
        .big_endian().when(|f| f.has_suffix && tp::chunks::sniff(f.head, f.size));
    /// A stage's `name.bin`.
    "tp" PreloadNames "preload-names" "Archives to load ahead" [] =>
        whole!(tp::tables::read_names).big_endian().when(tp::tables::sniff::names);
    /// A stage's `bank.bin`.
    "tp" PreloadBanks "preload-banks" "Rooms' archives to load ahead" [] =>
        whole!(tp::tables::read_banks).big_endian().when(tp::tables::sniff::banks);
    /// A stage's `pol_sound.dat`, and the five like it.
    "tp" SurfaceTable "surface-table" "Table by collision material" [] =>
        whole!(tp::tables::read_by_material).big_endian().when(tp::tables::sniff::by_material);
    /// A stage's `colordata_tbl.dat`.
    "tp" SurfaceColours "surface-colours" "Colours of footstep effects" [] =>
        whole!(tp::tables::read_colours).big_endian().when(tp::tables::sniff::colours);
    /// An `event_list.dat`.
    "cutscene" EventList "event-list" "Event list" [] => whole!(cutscene::event_list::read)
        .big_endian().when(|f| cutscene::event_list::sniff(f.name, f.head));
    // A CAD program has this suffix too.
    "cutscene" Stb "stb" "STB cutscene" ["stb"] => whole!(cutscene::stb::read).big_endian()
        .when(|f| f.begins(cutscene::stb::MAGIC)).shares_suffix();
    // A configuration language and a CAD program have this suffix too.
    "collision" Kcl "kcl" "KCL collision" ["kcl"] => whole!(collision::kcl::read).big_endian()
        .when(|f| f.has_suffix && f.is_binary()).shares_suffix();
    "collision" Plc "plc" "PLC collision properties" ["plc"] => whole!(collision::plc::read)
        .big_endian().when(|f| f.begins(collision::plc::MAGIC) && f.is_binary()).shares_suffix();
    "collision" Dzb "dzb" "DZB collision" ["dzb"] =>
        Row::new(collision::dzb::dissect).big_endian().when(|f| f.has_suffix && f.is_binary());
    "mkdd" Bol "bol" "BOL course layout" ["bol"] => whole!(mkdd::bol::read).big_endian()
        .when(|f| f.begins(b"0015") && f.is_binary()).shares_suffix();
    "mkdd" Bco "bco" "BCO collision" ["bco"] => whole!(mkdd::bco::read).big_endian()
        .when(|f| f.has_suffix && f.begins(b"0003") && f.is_binary()).shares_suffix();
    "sms" Col "col" "COL collision" ["col"] => whole!(sms::col::read).big_endian()
        .when(|f| f.has_suffix && sms::col::sniff(f.head)).shares_suffix();
    "sms" Ral "ral" "RAL rails" ["ral"] => whole!(sms::ral::read).big_endian()
        .when(|f| f.has_suffix && f.is_binary()).shares_suffix();
    "sms" Prm "prm" "PRM parameters" ["prm"] => whole!(sms::tables::read_parameters).big_endian()
        .when(|f| f.has_suffix && f.begins(&[0; 2])).shares_suffix();
    "sms" Ymp "ymp" "YMP height maps" ["ymp"] => whole!(sms::tables::read_height_maps).big_endian()
        .when(|f| f.has_suffix && f.begins(&[0])).shares_suffix();
    "sms" Spc "spc" "SPC script" ["sb"] => whole!(sms::tables::read_script).big_endian()
        .when(|f| f.begins(b"SPCB\0")).shares_suffix();
    "sms" Pad "pad" "Recorded input" ["pad"] => whole!(sms::tables::read_recording).big_endian()
        .when(|f| f.begins(b"MARIO RECORD") && f.is_binary()).shares_suffix();
    "mkdd" Lbd "lbd" "LBD bridge" ["lbd"] => whole!(mkdd::bridge::read).big_endian()
        .when(|f| f.has_suffix && f.size <= 64 && f.is_binary()).shares_suffix();
    "galaxy" Canm "canm" "CANM camera path" ["canm"] => whole!(galaxy::camera::read).big_endian()
        .when(|f| f.begins(b"ANDOC") && f.is_binary()).shares_suffix();
    "tp" Amp "amp" "AMP handheld map" ["amp"] => whole!(ww::map::read)
        .when(|f| f.has_suffix && f.head.get(8..12) == Some(b"<\0\0\0")).shares_suffix();
    /// An episode's `scene.bin` or `tables.bin`.
    "sms" SmsScene "sms-scene" "Tree of objects" [] =>
        whole!(sms::tree::read).big_endian().when(|f| {
            // A PRM begins in the same way, with a count in place of the size.
            let is_whole = f.begins(&(f.size as u32).to_be_bytes()) || f.name.ends_with(".bin");
            is_whole && sms::tree::sniff(f.head)
        });
    "galaxy" Bcsv "bcsv" "BCSV table" ["bcsv" "pa" "bcam" "banmt"] =>
        whole!(galaxy::bcsv::read).big_endian().shares_suffix()
            .when(|f| f.has_suffix && f.is_binary() || galaxy::bcsv::sniff(f.head, f.size));

    "ta" Gaf "gaf" "GAF images" ["gaf" "taf"] =>
        Row::new(ta::gaf::read_all).when(|f| ta::gaf::sniff(f.head, f.size));
    "ta" Pcx "pcx" "PCX picture" ["pcx"] => whole!(ta::pcx::read).when(|f| ta::pcx::sniff(f.head));
    "ta" ThreeDo "3do" "3DO model" ["3do"] =>
        whole!(ta::threedo::read).when(|f| ta::threedo::sniff(f.head, f.size));
    "ta" Pal "pal" "Palette" ["pal"] => whole!(ta::palette::read).shares_suffix().when(|f| {
        // Many programs call their palettes .pal, and a cut one of ours is shorter.
        f.has_suffix && f.size <= ta::palette::FILE_SIZE && f.is_binary()
            || ta::palette::passes_for_pcx(f.name, f.head)
    });
    "ta" Shades "shades" "Table of palette colours" ["alp" "lht" "shd"] => whole!(ta::shades::read)
        .when(|f| f.has_suffix && f.size <= 1 << 16 && f.is_binary()).shares_suffix();
    /// Its name ends in `.gui`.
    "ta" KingdomsGui "kingdoms-gui" "Kingdoms screen" [] => whole!(ta::Gui::dissect).kind(Kind::Text)
        .when(|f| f.name.to_ascii_lowercase().ends_with(".gui") && ta::gui::sniff(f.head));
    "ta" Cob "cob" "COB script" ["cob"] => whole!(ta::cob::read).when(|f| ta::cob::sniff(f.head));
    "ta" Tdf "tdf" "TDF definitions" ["tdf" "fbi" "ota" "gui" "tsf"] =>
        whole!(ta::tdf::read).kind(Kind::Text)
            .when(|f| f.has_suffix && ta::tdf::sniff(f.name, f.head)).shares_suffix();

    /// `cd::Cue` leads from it to its image.
    "cd" Cue "cue" "Cue sheet" ["cue"] =>
        whole!(cd::cue::read).opens(cd::cue::refuse_alone).kind(Kind::Text).shares_suffix()
            // A disc that stands in for its folder has no name.
            .when(|f| (f.has_suffix || f.name.is_empty()) && cd::cue::sniff(f.head));
    // These two come late, since they read on past the head.
    /// It has 2048 bytes a sector, with or without Joliet.
    "cd" Iso9660 "iso9660" "CD image" [] =>
        Row::layered(cd::layers).opens(cd::open).when(|f| cd::sectors::sniff_plain(f.source));
    /// The BIN of BIN/CUE.
    "cd" RawCd "raw-cd" "CD image in raw sectors" [] => Row::layered(cd::layers).opens(cd::open)
        .when(|f| f.is_binary() && cd::sectors::sniff_raw(f.source));

    "ta" Tnt "tnt" "TNT map" ["tnt"] =>
        whole!(ta::map::tnt::read).when(|f| ta::map::tnt::sniff(f.head, f.size));
    "ta" Fnt "fnt" "FNT font" ["fnt"] => whole!(ta::fnt::read).when(ta::fnt::sniff).shares_suffix();
    // Scriptlets and linker scripts have the suffix too.
    "ta" Sct "sct" "SCT map section" ["sct"] =>
        whole!(ta::map::sct::read).when(|f| f.has_suffix && f.is_binary()).shares_suffix();

    "oogl" Mesh "mesh" "Geomview MESH" ["mesh" "3mesh" "4mesh" "meshc"] => geomview!(Object);
    "oogl" Off "off" "Geomview OFF" ["off" "4off"] => geomview!(Off);
    "oogl" Quad "quad" "Geomview QUAD" ["quad"] => geomview!(Object);
    "oogl" Vect "vect" "Geomview VECT" ["vect"] => geomview!(Object);
    "oogl" Skel "skel" "Geomview SKEL" ["skel"] => geomview!(Object);
    "oogl" Bez "bez" "Geomview patches" ["bez" "bbp"] => geomview!(Object);
    /// Any other, such as a LIST or an INST.
    "oogl" Oogl "oogl" "Geomview object" ["oogl" "list" "geom" "inst" "grp" "prj" "tl" "sph" "dgp"]
        => geomview!(TList).shares_suffix();
    "oogl" Gcl "gcl" "Geomview script" ["gcl"] => geomview!(Object).shares_suffix();
    /// It is only named.
    "oogl" OtherMesh "other-mesh" "Another program's mesh" [] =>
        Row::new(oogl::parse::sniff::refuse_foreign);

    /// The source of a COB.
    "ta" Bos "bos" "BOS script" ["bos"] => whole!(text::read_lines).kind(Kind::Text)
        .when(|f| f.has_suffix && !f.is_binary()).shares_suffix();
    Text "text" "Text" ["txt" "h" "ini"] => whole!(text::read_lines).kind(Kind::Text);
    Unknown "unknown" "Unknown format" [] => Row::UNREAD;
}
