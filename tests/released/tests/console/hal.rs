//! `dc-hal`, as released.

use alloc::string::ToString;
use alloc::sync::Arc;
use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use dc_hal::arena::{Arena, ArenaBox};
use dc_hal::bus::{Event, Listener};
use dc_hal::cache::{self, Aligned};
use dc_hal::dma::{self, Buffer};
use dc_hal::flash::{self, Audio, Broadcast, Language, Region};
use dc_hal::interrupt::{self, Shared};
use dc_hal::math::{self, Matrix};
use dc_hal::rtc::{self, DateTime, InvalidDateTime, Weekday};
use dc_hal::serial::{self, Parity};
use dc_hal::time::{self, Alarm, Duration, Instant, PeriodOutOfRange, TimedOut};
use dc_hal::{Peripherals, av, cd_audio, console, dcload, g2, mmio, performance, shutdown};

const MILLISECOND: Duration = Duration::from_millis(1);

#[dc_boot::test]
fn waits_end_at_their_condition_or_their_limit() {
    let start = Instant::now();
    assert_eq!(time::wait_until(MILLISECOND, || true), Ok(()));
    assert_eq!(time::wait_until(MILLISECOND, || false), Err(TimedOut));
    assert_eq!(interrupt::sleep_until(MILLISECOND, || false), Err(TimedOut));
    time::delay(MILLISECOND);
    assert!(start.elapsed() >= 3 * MILLISECOND);
    time::delay_until(start + 5 * MILLISECOND);
    assert!(Instant::now() - start >= 5 * MILLISECOND);
    assert_eq!((Instant::START + Duration::from_secs(1)).ticks(), u64::from(time::TICKS_PER_SECOND));
    assert_eq!(Instant::START.duration_since(start), Duration::ZERO);
    assert_eq!(time::CPU_CLOCK_HZ, 4 * time::PERIPHERAL_CLOCK_HZ);
}

#[dc_boot::test]
fn alarms_and_the_timer_call_closures(mut console: Peripherals) -> Result<(), PeriodOutOfRange> {
    let rings = Arc::new(Shared::new([0; 4]));
    let counter = |index: usize| {
        let rings = Arc::clone(&rings);
        move || rings.lock(|rings| rings[index] += 1)
    };
    let once = Alarm::after(MILLISECOND, counter(0));
    assert!(once.due().is_some());
    drop(Alarm::at(Instant::now() + MILLISECOND, counter(1)));
    let repeating = Alarm::every(MILLISECOND, counter(2))?;
    console.timer.start(MILLISECOND, counter(3))?;
    assert_eq!(interrupt::sleep_until(100 * MILLISECOND, || rings.get()[2].min(rings.get()[3]) >= 3), Ok(()));
    console.timer.stop();
    drop(repeating);
    assert_eq!((&rings.replace([0; 4])[..2], once.due()), (&[1, 0][..], None));
    assert_eq!(console.timer.start(Duration::ZERO, || ()), Err(PeriodOutOfRange));
    Ok(())
}

#[dc_boot::test]
fn critical_sections_mask_interrupts() {
    static SCORE: Shared<u32> = Shared::new(7);
    assert_eq!((interrupt::are_masked(), interrupt::free(|_| interrupt::are_masked())), (false, true));
    assert_eq!(SCORE.lock(|_| SCORE.try_lock(|_| ())), None);
    assert_eq!(SCORE.try_lock(|score| *score), Some(7));
}

#[test]
fn an_arena_hands_out_its_memory_and_gets_it_back() {
    let mut memory = [MaybeUninit::uninit(); 512];
    let arena = Arena::new(&mut memory);
    let mut score: ArenaBox<'_, u32> = arena.alloc(7).unwrap();
    *score += 1;
    let squares = arena.alloc_slice(4, |index| index * index).unwrap();
    let line = arena.alloc_bytes(5, cache::LINE).unwrap();
    assert_eq!((*score, &*squares, &*line), (8, &[0, 1, 4, 9][..], &[0; 5][..]));
    let error = arena.alloc_bytes(512, 1).unwrap_err();
    assert_eq!((error.wanted, error.free), (512, arena.free()));
    drop((score, squares, line));
    assert_eq!(arena.used(), 0);
    assert!(Arena::on_heap(256).unwrap().free() > 200);
    assert!(Arena::from(dc_hal::static_buffer!(256).unwrap()).alloc([0_u8; 200]).is_ok());
}

#[dc_boot::test]
fn dma_copies_between_buffers(console: Peripherals) -> Result<(), dma::OutOfMemory> {
    let [channel, _] = console.dma;
    let transfer: dma::Transfer = channel.start_copy(Buffer::from_slice(&[7; 100])?, Buffer::new(128)?);
    let dma::Finished { channel, source, mut destination, result, .. } = transfer.wait();
    assert_eq!((result, &*destination, destination.capacity()), (Ok(()), &[7; 100][..], 128));
    destination.set_len(4);
    destination.words_mut()[0] += 1;
    assert_eq!(destination.words(), [0x0707_0708]);

    let refused = channel.start_copy(source, Buffer::default());
    assert!(refused.is_done());
    assert_eq!(refused.wait().result, Err(dma::Error::DestinationTooSmall));

    let (address, loan) = (mmio::physical(destination.as_ptr()), destination.lend_to_read());
    assert_eq!((loan.address(), loan.len(), loan.padded_len()), (address, 4, 32));
    // SAFETY: no device has it.
    assert_eq!(unsafe { loan.reclaim() }.len(), 4);
    Ok(())
}

#[dc_boot::test]
fn store_queues_write_past_the_cache(mut console: Peripherals) {
    let mut target = Aligned([0_u32; 32]);
    cache::flush(&target);
    let (queues, start) = (&mut console.store_queues, target.as_mut_ptr());
    // SAFETY: the target has four blocks, and is not in the cache.
    unsafe {
        let mut writer = queues.writer(start);
        writer.send_words([1; 8]);
        (0..8).for_each(|index| writer.put(index, 1.0_f32));
        writer.send();
        queues.wait();
        queues.fill(start.add(16), 3, 1);
        queues.copy(start.add(24), &[4, 0, 0, 0]);
        cache::invalidate(&mut target);
    }
    assert_eq!([7, 8, 23, 24, 25].map(|index| target[index]), [1, 0x3F80_0000, 3, 4, 0]);
}

#[test]
fn maths_is_as_close_as_it_says() {
    let (mut double, mut step) = (Matrix::IDENTITY, Matrix::IDENTITY);
    (double.0[0][0], step.0[3][0]) = (2.0, 1.0);
    math::load_matrix(&double);
    math::multiply_matrix(&step);
    assert_eq!(math::store_matrix(), double * step);
    assert_eq!(math::transform([3.0, 0.0, 0.0, 1.0]), (double * step).transform([3.0, 0.0, 0.0, 1.0]));
    math::load_matrix(&Matrix::IDENTITY);
    let eighth = core::f32::consts::FRAC_PI_4;
    for (found, expected) in [
        (math::sqrt(9.0), 3.0),
        (math::inverse_sqrt(4.0), 0.5),
        (math::sin_cos(2.0 * eighth).0, 1.0),
        (math::sin_cos_turns(0x8000).1, -1.0),
        (math::mul_add(2.0, 3.0, 1.0), 7.0),
        (math::dot([1.0, 2.0, 3.0, 4.0], [1.0; 4]), 10.0),
        (math::length_squared([3.0, 4.0, 0.0, 0.0]), 25.0),
        (math::tan(eighth), 1.0),
        (math::atan2(1.0, 1.0), eighth),
        (math::asin(1.0), 2.0 * eighth),
        (math::acos(1.0), 0.0),
        (math::ln(math::exp(1.0)), 1.0),
        (math::powf(0.25, 0.5), 0.5),
        (math::floor(-1.5), -2.0),
        (math::ceil(-1.5), -1.0),
        (math::round(2.5), 3.0),
    ] {
        assert!((found - expected).abs() < 0.004, "{found} is not {expected}");
    }
}

#[test]
fn dates_convert_both_ways() -> Result<(), InvalidDateTime> {
    let time = DateTime::new(1999, 9, 8, 21, 5, 3)?;
    assert_eq!(
        (time.year(), time.month(), time.day(), time.hour(), time.minute(), time.second(), time.weekday()),
        (1999, 9, 8, 21, 5, 3, Weekday::Wednesday)
    );
    assert_eq!((time.to_string().as_str(), time.unix_seconds()), ("1999-09-08 21:05:03", 936_824_703));
    assert_eq!([DateTime::from_unix_seconds(936_824_703)?, DateTime::from_seconds(time.seconds())], [time; 2]);
    assert_eq!(DateTime::new(1999, 2, 29, 0, 0, 0), Err(InvalidDateTime));
    Ok(())
}

#[dc_boot::test(machine = "region=europe broadcast=pal language=french cable=rgb")]
fn the_console_describes_itself() -> Result<(), TimedOut> {
    let flash::Settings { region, broadcast, language, audio, .. } = flash::settings()?;
    assert_eq!(
        (region, broadcast, language, audio),
        (Some(Region::Europe), Broadcast::Pal, Language::French, Audio::Stereo)
    );
    assert_eq!(av::cable(), av::Cable::Rgb);
    assert!(rtc::now()?.year() >= 1998);
    Ok(())
}

#[dc_boot::test]
fn the_serial_port_opens_and_is_given_back(console: Peripherals) -> Result<(), serial::Error> {
    let fast = serial::Config::new(115_200)?.with_parity(Parity::Even).with_two_stop_bits().with_flow_control();
    assert_eq!(fast.baud_rate(), 111_327);
    assert_eq!(serial::Config::new(460_800), Err(serial::Error::UnreachableBaudRate));
    if dcload::link().is_none() {
        let mut port = serial::Port::new(console.serial, serial::Config::CONSOLE)?;
        port.set_read_limit(MILLISECOND);
        port.set_config(serial::Config::default())?;
        assert_eq!((port.try_write(b"\n"), port.try_read(&mut [0; 4])?), (1, 0));
        let _: dc_hal::Serial = port.free();
        assert_eq!(dcload::File::open("absent").err(), Some(dcload::Error::NoHost));
    }
    Ok(())
}

#[dc_boot::test]
fn a_counter_measures_work(console: Peripherals) {
    let [mut counter, _] = console.counters;
    match counter.measure(performance::Event::Cycles, || time::wait_until(MILLISECOND, || false)) {
        Ok((_, cycles)) => assert!(cycles >= u64::from(time::CPU_CLOCK_HZ / 1000) && counter.count() == cycles),
        Err(error) => assert_eq!(error, performance::Unavailable::NotEmulated),
    }
}

/// These need a loader or a driver, or change what outlasts a test.
#[test]
fn the_rest_compiles() {
    fn use_a_loader() -> Result<u64, dcload::Error> {
        let file = dcload::File::open("levels/1.bin")?;
        dc_hal::println!("{}", matches!(dcload::link(), Some(dcload::Link::Serial | dcload::Link::Ip)));
        Ok(if file.is_empty() { file.position() } else { file.len() })
    }

    fn write_a_driver(_token: dc_hal::token::Sound) -> Result<Listener, TimedOut> {
        static BLANKS: AtomicU32 = AtomicU32::new(0);
        shutdown::register(shutdown::Device::Sound, || Event::SoundDmaDone.remove_handler());
        Event::SoundDmaDone.clear();
        Event::SoundDmaDone.set_handler(|event| dc_hal::print!("{}", event.is_pending()));
        // SAFETY: this is sound memory, and the token is at hand.
        g2::access(|bus| unsafe { bus.read(0xA080_0020).and_then(|word| bus.write(0xA080_0020, word + 1)) })?;
        cd_audio::set_level(cd_audio::FULL, 0)?;
        rtc::set(DateTime::from_seconds(0))?;
        console::write(b"ready\n");
        console::flush();
        Ok(Event::VblankIn.listen(|| _ = BLANKS.fetch_add(1, Relaxed)))
    }

    let _: fn() -> _ = use_a_loader;
    let _: fn(_) -> _ = write_a_driver;
}
