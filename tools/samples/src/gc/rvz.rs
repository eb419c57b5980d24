//! RVZ images with no codec, for tests. Their SHA-1 fields are left zero, so Dolphin refuses them.

use super::{Disc, align, set_word, word};

const SECTOR: usize = 0x8000;
const PAYLOAD: usize = 0x7c00;
const SECTORS_IN_CHUNK: usize = 2;
const WII_MAGIC: usize = 0x5d1c_9ea3;

fn long(value: usize) -> [u8; 8] {
    (value as u64).to_be_bytes()
}

struct Writer {
    out: Vec<u8>,
    partitions: Vec<u8>,
    groups: Vec<u8>,
}

impl Writer {
    fn new() -> Self {
        Self { out: vec![0; 0x124], partitions: Vec::new(), groups: Vec::new() }
    }

    /// Returns the first group and their number. `exceptions` goes before each chunk.
    fn chunks(&mut self, data: &[u8], chunk_size: usize, exceptions: &[u8]) -> [usize; 2] {
        let first = self.groups.len() / 12;
        for chunk in data.chunks(chunk_size) {
            let start = align(&mut self.out, 4);
            let Some(last) = chunk.iter().rposition(|&byte| byte != 0) else {
                self.groups.extend([0; 12]);
                continue;
            };
            self.out.extend(exceptions);
            let runs = align(&mut self.out, 4);
            self.out.extend(word(last + 1).iter().chain(&chunk[..=last]));
            if last + 1 < chunk.len() {
                // A seed of zeros stands for zeros.
                self.out
                    .extend(word(1 << 31 | (chunk.len() - last - 1)).into_iter().chain([0; 68]));
            }
            let end = self.out.len();
            self.groups.extend([start / 4, end - start, end - runs].map(word).concat());
        }
        [first, self.groups.len() / 12 - first]
    }

    /// `plain` is the start of the disc, up to any partition.
    fn finish(mut self, plain: &[u8], disc_size: usize) -> Vec<u8> {
        let groups = self.chunks(plain, SECTORS_IN_CHUNK * SECTOR, &[]).map(word).concat();
        let region = [&long(0x80)[..], &long(plain.len() - 0x80), &groups].concat();
        let mut out = self.out;
        // Each table, the size of its records, and where the header has its count and offset.
        for (table, stride, count_at, offset_at) in [
            (&self.partitions, 48, 0xd8, 0xe4),
            (&region, 24, 0xfc, 0x104),
            (&self.groups, 12, 0x10c, 0x114),
        ] {
            let start = align(&mut out, 4);
            out.extend(table);
            set_word(&mut out, count_at, table.len() / stride);
            set_word(&mut out, offset_at, start);
        }
        out[..4].copy_from_slice(b"RVZ\x01");
        out[0x24..0x2c].copy_from_slice(&long(disc_size));
        out[0x58..0xd8].copy_from_slice(&plain[..0x80]);
        for (at, value) in [
            (4, 0x0100_0000),
            (8, 0x0003_0000),
            (0xc, 0xdc),
            (0x30, out.len()),
            (0x48, if self.partitions.is_empty() { 1 } else { 2 }),
            (0x54, SECTORS_IN_CHUNK * SECTOR),
            (0xdc, 48),
            (0x108, region.len()),
            (0x118, self.groups.len()),
        ] {
            set_word(&mut out, at, value);
        }
        out
    }
}

impl Disc {
    pub fn rvz(&self) -> Vec<u8> {
        let image = self.iso();
        Writer::new().finish(&image, image.len())
    }

    /// The same files as a Wii partition holds them once it is decrypted.
    pub fn wii_partition(&self) -> Vec<u8> {
        let mut data = self.lay_out(4).0;
        set_word(&mut data, 0x18, WII_MAGIC);
        set_word(&mut data, 0x1c, 0);
        data
    }

    /// A Wii disc with this as its game, after `update` as its update partition.
    pub fn wii_rvz(&self, update: &Self) -> Vec<u8> {
        let mut plain = self.wii_partition()[..0x100].to_vec();
        plain.resize(0x5_0000, 0);
        set_word(&mut plain, 0x4_0000, 2);
        set_word(&mut plain, 0x4_0004, 0x4_0020 / 4);
        let exceptions = [&[0, 2][..], &[0xee; 44]].concat();
        let (mut writer, mut sector) = (Writer::new(), plain.len() / SECTOR);
        for (place, (disc, kind)) in [(update, 1), (self, 0)].into_iter().enumerate() {
            set_word(&mut plain, 0x4_0020 + 8 * place, sector * SECTOR / 4);
            set_word(&mut plain, 0x4_0024 + 8 * place, kind);
            // The ticket and hash tables would fill these.
            sector += 4;
            let mut data = disc.wii_partition();
            align(&mut data, PAYLOAD);
            writer.partitions.extend([0; 16]);
            let (first, second) = data.split_at(data.len().min(SECTORS_IN_CHUNK * PAYLOAD));
            for part in [first, second] {
                let [group, groups] = writer.chunks(part, SECTORS_IN_CHUNK * PAYLOAD, &exceptions);
                let sectors = part.len() / PAYLOAD;
                writer.partitions.extend([sector, sectors, group, groups].map(word).concat());
                sector += sectors;
            }
        }
        writer.finish(&plain, sector * SECTOR)
    }
}
