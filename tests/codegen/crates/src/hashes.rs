//! Hashes and checksums.

use core::hash::Hasher;

use dc_test_report::Report;

use crate::sample;

/// Gives `hash` lengths on both sides of every block size, at odd addresses.
fn each_length(report: &mut Report, label: &str, hash: fn(&mut Report, &[u8])) {
    let bytes = sample(3000);
    for length in [0, 1, 3, 4, 8, 9, 16, 17, 55, 56, 64, 111, 128, 129, 240, 241, 1025, 2900] {
        hash(report, &bytes[length % 7..][..length]);
    }
    report.line(label);
}

pub fn crc32fast(report: &mut Report) {
    each_length(report, "whole and combined", |report, bytes| {
        let (front, back) = bytes.split_at(bytes.len() / 3);
        let (mut first, mut second) = (crc32fast::Hasher::new(), crc32fast::Hasher::new());
        first.update(front);
        second.update(back);
        first.combine(&second);
        report.put((crc32fast::hash(bytes), first.finalize()));
    });
}

pub fn sha2(report: &mut Report) {
    use sha2::{Digest, Sha256, Sha512};

    each_length(report, "sha256", |report, bytes| report.put(&Sha256::digest(bytes)[..]));
    each_length(report, "sha512", |report, bytes| report.put(&Sha512::digest(bytes)[..]));
}

pub fn siphasher(report: &mut Report) {
    use siphasher::{sip::SipHasher24, sip128::SipHasher13};

    each_length(report, "64 and 128 bits", |report, bytes| {
        let mut hasher = SipHasher24::new_with_keys(1 << 60, 7);
        bytes.chunks(13).for_each(|chunk| hasher.write(chunk));
        hasher.write_u16(0xBEEF);
        report.put((hasher.finish(), SipHasher13::new_with_keys(3, !4).hash(bytes).as_u128()));
    });
}

pub fn xxhash_rust(report: &mut Report) {
    use xxhash_rust::{xxh3, xxh32::xxh32, xxh64::xxh64};

    each_length(report, "xxh32 and xxh64", |report, bytes| report.put((xxh32(bytes, 5), xxh64(bytes, !5))));
    each_length(report, "xxh3", |report, bytes| report.put((xxh3::xxh3_64_with_seed(bytes, 9), xxh3::xxh3_128(bytes))));
}
