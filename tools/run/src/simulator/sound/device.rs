//! The speakers on Windows and macOS. Other systems stay silent.

use super::queue::Queue;
use std::sync::Weak;

/// Plays until the queue is gone. Without a device it returns at once.
#[cfg(any(windows, target_os = "macos"))]
pub(super) fn play(queue: Weak<Queue>) -> Option<()> {
    let parameters = tinyaudio::OutputDeviceParameters {
        sample_rate: dc_sim::SOUND_RATE as usize,
        channels_count: 2,
        channel_sample_count: super::queue::PERIOD,
    };
    let source = queue.clone();
    let fill = move |output: &mut [f32]| {
        let frames = source.upgrade().map_or([[0; 2]; super::queue::PERIOD], |queue| queue.pop());
        output
            .iter_mut()
            .zip(frames.as_flattened())
            .for_each(|(output, &sample)| *output = f32::from(sample) / 32768.0);
    };
    let _device = tinyaudio::run_output_device(parameters, fill).ok()?;
    while queue.strong_count() > 0 {
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    Some(())
}

#[cfg(not(any(windows, target_os = "macos")))]
pub(super) fn play(_queue: Weak<Queue>) -> Option<()> {
    None
}
