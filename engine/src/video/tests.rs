//! Reading and decoding, over files in memory.

use alloc::string::ToString;
use alloc::vec::Vec;

use dc_formats::video::{Encoder, HEADER_LEN, Packet, Picture, planes};
use fastrand::Rng;

use super::*;
use crate::cache::tests::Disc;

const HEADER: Header = Header { frame_rate: [30, 1], frames: 400, sound: None, peak_rate: 20_000, file_len: 0 };

fn file(header: Header, mut picture: impl FnMut(u32) -> (Vec<u8>, bool)) -> Vec<u8> {
    let mut file = Vec::from([0; HEADER_LEN]);
    for frame in 0..header.frames {
        let (coded, is_key) = picture(frame);
        Packet::write(&mut file, frame, &[], is_key, &coded);
    }
    let header = Header { file_len: file.len() as u32, ..header };
    file[..HEADER_LEN].copy_from_slice(&header.to_bytes().unwrap());
    file
}

#[test]
fn damage_costs_only_the_packets_that_it_touches() {
    let body = |frame: u32| {
        let len = [0, 0, 4, 900, 3000, 40_000][Rng::with_seed(frame.into()).usize(..6)];
        alloc::vec![frame as u8; len]
    };
    let whole = file(HEADER, |frame| (body(frame), false));
    for seed in 0..12 {
        let (mut random, mut bytes) = (Rng::with_seed(seed), whole.clone());
        let mut starts = Vec::from([HEADER_LEN]);
        (0..HEADER.frames).for_each(|frame| starts.push(starts[frame as usize] + 28 + body(frame).len()));
        for _ in 0..seed {
            let at = starts[random.usize(..starts.len() - 1)] + random.usize(..28);
            let end = (at + [1, 50, 70_000][random.usize(..3)]).min(bytes.len());
            random.fill(&mut bytes[at..end]);
        }
        let is_whole =
            |&frame: &usize| bytes[starts[frame]..starts[frame + 1]] == whole[starts[frame]..starts[frame + 1]];
        let expected: Vec<usize> = (0..HEADER.frames as usize).filter(is_whole).collect();

        let cache = Disc::with([("a.dcvid", bytes.clone())]).cache();
        let (mut queue, mut found) = (Queue::open(&cache, "a.dcvid").unwrap(), Vec::new());
        while !queue.is_ended() || queue.first_from(0).is_some() {
            (0..random.usize(..5)).for_each(|_| queue.fill(&cache).unwrap());
            if let Some((packet, bytes)) = queue.first_from(0) {
                assert!(bytes == body(packet.frame), "seed {seed}");
                found.extend(queue.pop().map(|packet| packet.frame as usize));
            }
        }
        assert_eq!(found, expected, "seed {seed}");
        assert_eq!(queue.lost as usize, HEADER.frames as usize - expected.len());
    }
}

#[test]
fn a_file_that_is_not_a_whole_video_is_refused_by_name() {
    let whole = file(HEADER, |_| (Vec::new(), false));
    let mut newer = whole.clone();
    newer[4] = 9;
    for bytes in [Vec::new(), whole[..20].to_vec(), whole[..whole.len() - 1].to_vec(), newer] {
        let error = Queue::open(&Disc::with([("a.dcvid", bytes)]).cache(), "a.dcvid").err().unwrap();
        assert!(error.to_string().starts_with("a.dcvid: "), "{error}");
    }
}

#[test]
fn pictures_join_in_at_a_key_frame_when_they_are_late_or_damaged() {
    let mut encoder = Encoder::default();
    let bytes = file(Header { frames: 20, ..HEADER }, |frame| {
        let grey = Picture::from_fn(|_, _| [10 * frame as u8; 3]);
        let coded = encoder.encode(&grey, frame % 5 == 0, 4, usize::MAX).unwrap().0;
        (if frame == 2 { coded[..4].to_vec() } else { coded }, frame % 5 == 0)
    });
    let cache = Disc::with([("a.dcvid", bytes)]).cache();
    let (mut queue, mut pictures) = (Queue::open(&cache, "a.dcvid").unwrap(), Pictures::new(&cache, "").unwrap());
    queue.fill(&cache).unwrap();
    let shown = [0, 0, 1, 2, 4, 5, 6, 17, 17].map(|due| {
        while pictures.work(&mut queue, due, u32::MAX) {}
        pictures.take(due).map(|picture| (planes(picture)[0][9999] + 5) / 10)
    });
    assert_eq!(shown, [Some(0), None, Some(1), None, None, Some(5), Some(6), Some(15), Some(17)]);
    assert_eq!((pictures.damaged, pictures.dropped), (1, 11));
}

#[test]
fn time_runs_evenly_beside_a_sound_whose_position_jitters() {
    let (mut timeline, mut random, mut uneven) = (Timeline::default(), Rng::with_seed(1), 0);
    for field in 1..20_000 {
        // The sound's crystal is a part in a thousand slow.
        let (before, truth) = (timeline.now(), field * 16_666);
        timeline.follow(16_683, truth - random.u32(..5000));
        assert!(timeline.now().abs_diff(truth) <= 6000);
        uneven += u32::from((timeline.now() - before).abs_diff(16_683) > 1000);
    }
    assert!(uneven < 5, "{uneven}");
}
