//! CD images: ISO 9660 with Joliet, plain or in raw sectors with a cue sheet.

use std::collections::BTreeMap;

const SECTOR: usize = 2048;
/// After the system area and three descriptors come four path tables, of a sector each.
const PATH_TABLES: usize = 19;

#[derive(Clone, Copy, Default)]
struct Extent {
    sector: usize,
    size: usize,
}

/// By path. The root's is empty.
type Extents<'a> = BTreeMap<&'a str, Extent>;

fn both_16(value: u16) -> Vec<u8> {
    [value.to_le_bytes(), value.to_be_bytes()].concat()
}

fn both_32(value: usize) -> Vec<u8> {
    let value = u32::try_from(value).expect("a sample stays under 4 GiB");
    [value.to_le_bytes(), value.to_be_bytes()].concat()
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

fn encode(text: &str, is_joliet: bool) -> Vec<u8> {
    if is_joliet {
        return text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    }
    let allowed = |c: char| c.is_ascii_alphanumeric() || ".; ".contains(c);
    text.chars().map(|c| if allowed(c) { c.to_ascii_uppercase() as u8 } else { b'_' }).collect()
}

fn record(name: &[u8], extent: Extent, is_folder: bool) -> Vec<u8> {
    let mut out = [&[0, 0][..], &both_32(extent.sector), &both_32(extent.size)].concat();
    out.extend([100, 1, 1, 0, 0, 0, 0, 2 * u8::from(is_folder), 0, 0]);
    out.extend(both_16(1));
    out.push(name.len() as u8);
    out.extend(name);
    out.resize(out.len().next_multiple_of(2), 0);
    out[0] = out.len().try_into().expect("a name fits its record");
    out
}

fn directory(path: &str, folders: &Extents<'_>, files: &Extents<'_>, is_joliet: bool) -> Vec<u8> {
    let mut records = BTreeMap::new();
    for (extents, version) in [(folders, ""), (files, ";1")] {
        for (inner, &extent) in
            extents.iter().filter(|it| !it.0.is_empty() && split(it.0).0 == path)
        {
            let name = encode(&format!("{}{version}", split(inner).1), is_joliet);
            records.insert(name.clone(), record(&name, extent, version.is_empty()));
        }
    }
    let mut out = record(&[0], folders[path], true);
    out.extend(record(&[1], folders[split(path).0], true));
    for record in records.into_values() {
        if out.len() % SECTOR + record.len() > SECTOR {
            out.resize(out.len().next_multiple_of(SECTOR), 0);
        }
        out.extend(record);
    }
    out.resize(out.len().next_multiple_of(SECTOR), 0);
    out
}

fn path_table(folders: &Extents<'_>, is_joliet: bool, is_big_endian: bool) -> Vec<u8> {
    let mut paths: Vec<_> = folders.keys().copied().collect();
    paths.sort_by_key(|path| path.split_terminator('/').count());
    let mut out = Vec::new();
    for path in &paths {
        let name = if path.is_empty() { vec![0] } else { encode(split(path).1, is_joliet) };
        let parent = paths.iter().take_while(|it| **it != split(path).0).count() + 1;
        let half = usize::from(is_big_endian);
        out.extend([name.len() as u8, 0]);
        out.extend(&both_32(folders[path].sector)[4 * half..][..4]);
        out.extend(&both_16(parent as u16)[2 * half..][..2]);
        out.extend(name);
        out.resize(out.len().next_multiple_of(2), 0);
    }
    assert!(out.len() <= SECTOR, "a path table fits one sector");
    out
}

fn descriptor(label: &str, sectors: usize, folders: &Extents<'_>, is_joliet: bool) -> Vec<u8> {
    let mut out = vec![0; SECTOR];
    let mut put = |at: usize, bytes: &[u8]| out[at..at + bytes.len()].copy_from_slice(bytes);
    let padded =
        |text: &str, len: usize| encode(&format!("{text:len$}"), is_joliet)[..len].to_vec();
    let tables = PATH_TABLES + 2 * usize::from(is_joliet);
    put(0, if is_joliet { b"\x02CD001\x01" } else { b"\x01CD001\x01" });
    put(8, &padded("", 32));
    put(40, &padded(label, 32));
    put(80, &both_32(sectors));
    put(88, if is_joliet { b"%/E" } else { b"" });
    put(120, &[both_16(1), both_16(1), both_16(SECTOR as u16)].concat());
    put(132, &both_32(path_table(folders, is_joliet, false).len()));
    put(140, &both_32(tables)[..4]);
    put(148, &both_32(tables + 1)[4..]);
    put(156, &record(&[0], folders[""], true));
    put(190, &padded("", 512));
    for at in [702, 739, 776] {
        put(at, &padded("", 37 - usize::from(is_joliet)));
    }
    put(813, &b"0000000000000000\0".repeat(4));
    put(881, &[1]);
    out
}

/// An image of `files`, by path, with a primary tree in capitals and a Joliet tree.
pub fn iso(label: &str, files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let (mut folders, mut extents) = (Extents::from([("", Extent::default())]), Extents::new());
    for (path, _) in files {
        folders.extend(path.match_indices('/').map(|(at, _)| (&path[..at], Extent::default())));
        extents.insert(path, Extent::default());
    }
    let mut next = PATH_TABLES + 4;
    let mut place = |size: usize| {
        let sector = next;
        next += size.div_ceil(SECTOR);
        Extent { sector, size }
    };
    let trees = [false, true].map(|is_joliet| {
        let size = |path| directory(path, &folders, &extents, is_joliet).len();
        (folders.keys().map(|&path| (path, place(size(path)))).collect::<Extents<'_>>(), is_joliet)
    });
    extents.extend(files.iter().map(|(path, bytes)| (path.as_str(), place(bytes.len()))));

    let mut out = vec![0; next * SECTOR];
    let mut put =
        |sector: usize, bytes: &[u8]| out[sector * SECTOR..][..bytes.len()].copy_from_slice(bytes);
    put(18, b"\xffCD001\x01");
    for (tree, (folders, is_joliet)) in trees.into_iter().enumerate() {
        put(16 + tree, &descriptor(label, next, &folders, is_joliet));
        put(PATH_TABLES + 2 * tree, &path_table(&folders, is_joliet, false));
        put(PATH_TABLES + 2 * tree + 1, &path_table(&folders, is_joliet, true));
        for (path, extent) in &folders {
            put(extent.sector, &directory(path, &folders, &extents, is_joliet));
        }
    }
    for (path, bytes) in files {
        put(extents[path.as_str()].sector, bytes);
    }
    out
}

/// `iso` in raw sectors of mode 1, with their checksums and error correction.
pub fn bin(iso: &[u8]) -> Vec<u8> {
    let decimal = |value: usize| (value / 10 * 16 + value % 10) as u8;
    let mut out = Vec::new();
    // Sector 0 lies two seconds in, at 75 sectors a second.
    for (frame, data) in (150..).zip(iso.chunks(SECTOR)) {
        let address = [frame / 75 / 60, frame / 75 % 60, frame % 75].map(decimal);
        let mut sector = [&[0][..], &[0xff; 10], &[0], &address, &[1], data].concat();
        sector.extend(checksum(&sector).to_le_bytes());
        sector.extend([0; 8]);
        sector.extend(parity(&sector[12..], 86, 24, |word, step| word + 86 * step));
        let diagonal = |word: usize, step: usize| (word / 2 * 86 + word % 2 + 88 * step) % 2236;
        sector.extend(parity(&sector[12..], 52, 43, diagonal));
        out.extend(sector);
    }
    out
}

/// The sheet that goes with [`bin`].
pub fn cue(bin_name: &str) -> String {
    format!("FILE \"{bin_name}\" BINARY\r\n  TRACK 01 MODE1/2352\r\n    INDEX 01 00:00:00\r\n")
}

fn checksum(bytes: &[u8]) -> u32 {
    let shift = |sum: u32, _| (sum >> 1) ^ ((sum & 1) * 0xd801_8001);
    bytes.iter().fold(0, |sum, &byte| (0..8).fold(sum ^ u32::from(byte), shift))
}

/// Two Reed-Solomon bytes for each of `words`, chosen so that both of its syndromes are zero.
fn parity(
    bytes: &[u8],
    words: usize,
    len: usize,
    place: impl Fn(usize, usize) -> usize,
) -> Vec<u8> {
    let double = |value: u8| (value << 1) ^ ((value >> 7) * 0x1d);
    let mut third = [0; 256];
    (0..=255).for_each(|value| third[usize::from(double(value) ^ value)] = value);
    let mut out = vec![0; 2 * words];
    for word in 0..words {
        let add = |(sum, weighted), byte: u8| (sum ^ byte, double(weighted) ^ byte);
        let (sum, weighted) = (0..len).map(|step| bytes[place(word, step)]).fold((0, 0), add);
        out[word] = third[usize::from(double(double(weighted)) ^ sum)];
        out[words + word] = out[word] ^ sum;
    }
    out
}
