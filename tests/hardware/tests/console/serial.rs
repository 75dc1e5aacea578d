//! The buffered serial port, and the logger.

use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use dc_boot::testing::{act, observe, skip};
use dc_hal::serial::{BUFFER_SIZE, Config, Error, Parity, Port};
use dc_hal::time::{self, Duration, Instant};
use dc_hal::{Peripherals, interrupt, println};
use embedded_io::{Read, ReadReady, Write, WriteReady};

const FASTEST: u32 = 1_562_500;

fn other_end(action: &str) {
    if !act(action) {
        skip("needs the simulator");
    }
}

fn open(console: Peripherals, config: Config) -> Port {
    match Port::new(console.serial, config) {
        Err(Error::OwnedByLoader) => skip("dcload has the serial port"),
        result => result.unwrap(),
    }
}

fn last_sent(count: usize) -> String {
    let hex = observe(&format!("serial sent {count}")).unwrap_or_else(|| skip("needs the simulator"));
    (0..hex.len()).step_by(2).map(|at| char::from(u8::from_str_radix(&hex[at..at + 2], 16).unwrap())).collect()
}

fn lines(count: usize) -> String {
    (0..count).map(|number| format!("line {number:4}\n")).collect()
}

fn counted(count: usize) -> Vec<u8> {
    (0..count).map(|index| (index % 251) as u8).collect()
}

fn read(port: &mut Port, count: usize) -> Vec<u8> {
    let mut bytes = vec![0; count];
    port.read_exact(&mut bytes).unwrap();
    bytes
}

#[dc_boot::test(timeout = 60)]
fn both_directions_work_from_the_slowest_rate_to_the_fastest(console: Peripherals) {
    let mut port = open(console, Config::CONSOLE);
    port.set_read_limit(Duration::from_secs(5));
    // The bytes take seconds at 110 baud, which is slow to simulate.
    let slowest = (option_env!("DC_SOAK") == Some("1")).then_some(110);
    for rate in slowest.into_iter().chain([1200, 9600, 31_250, 57_600, 115_200, 230_400, 500_000, 781_250, FASTEST]) {
        let config = Config::new(rate).unwrap();
        port.set_config(config).unwrap();
        other_end("serial count 21");
        assert_eq!(read(&mut port, 21), counted(21));
        port.write_all(lines(2).as_bytes()).unwrap();
        assert_eq!(last_sent(20), lines(2));
        assert_eq!(observe("serial settings").unwrap(), format!("{} 8N1", config.baud_rate()));
    }
}

#[dc_boot::test]
fn a_write_returns_at_once_and_goes_out_at_the_lines_rate(console: Peripherals) {
    let (mut port, text) = (open(console, Config::new(115_200).unwrap()), lines(50));
    let start = Instant::now();
    assert_eq!(port.try_write(text.as_bytes()), 500);
    assert!(start.elapsed() < Duration::from_millis(1));
    time::delay(Duration::from_millis(40));
    port.flush().unwrap();
    // 5,000 bits at 111,327 baud.
    assert!((44_700..45_200).contains(&start.elapsed().as_micros()), "{:?}", start.elapsed());
}

#[dc_boot::test]
fn more_than_a_buffer_streams_both_ways_at_once_at_the_fastest_rate(console: Peripherals) {
    let (mut port, text) = (open(console, Config::new(FASTEST).unwrap()), lines(900));
    other_end("serial count 9000");
    let (mut unsent, mut received) = (text.as_bytes(), Vec::<u8>::new());
    for _frame in 0..5 {
        unsent = &unsent[port.try_write(unsent)..];
        time::delay(Duration::from_millis(16));
        let mut part = [0; BUFFER_SIZE];
        let count = port.try_read(&mut part).unwrap();
        received.extend(&part[..count]);
    }
    assert!(received == counted(9000) && last_sent(9000) == text);
}

#[dc_boot::test]
fn printing_keeps_its_place_among_writes_even_when_masked(console: Peripherals) {
    let (mut port, text) = (open(console, Config::new(FASTEST).unwrap()), lines(500));
    interrupt::free(|_| {
        port.write_all(text.as_bytes()).unwrap();
        println!("printed");
    });
    port.write_all(b"last\n").unwrap();
    drop(port);
    assert!(last_sent(5013) == text + "printed\nlast\n");
    assert_eq!(observe("serial settings").unwrap(), "57725 8N1");
}

#[dc_boot::test]
fn an_overrun_is_reported_where_it_happened(console: Peripherals) {
    let mut port = open(console, Config::new(FASTEST).unwrap());
    other_end("serial count 5000");
    time::delay(Duration::from_millis(40));
    assert!(read(&mut port, BUFFER_SIZE + 16) == counted(BUFFER_SIZE + 16));
    other_end("serial send after");
    assert_eq!(port.read(&mut [0; 8]), Err(Error::Overrun));
    assert_eq!(read(&mut port, 5), b"after");
}

#[dc_boot::test]
fn line_errors_come_in_their_place(console: Peripherals) {
    let mut port = open(console, Config::CONSOLE.with_parity(Parity::Odd).with_two_stop_bits());
    for action in ["send ab", "damage parity", "send c", "damage framing", "break", "send d"] {
        other_end(&format!("serial {action}"));
    }
    assert_eq!(observe("serial settings").unwrap(), "57725 8O2");
    for expected in [Ok("ab"), Err(Error::Parity), Ok("c"), Err(Error::Framing), Err(Error::Break), Ok("d"), Ok("")] {
        let mut bytes = [0; 8];
        assert_eq!(port.try_read(&mut bytes).map(|count| str::from_utf8(&bytes[..count]).unwrap()), expected);
    }
}

#[dc_boot::test]
fn flow_control_loses_nothing_and_a_stall_has_a_limit(console: Peripherals) {
    let mut port = open(console, Config::new(FASTEST).unwrap().with_flow_control());
    other_end("serial count 5000");
    time::delay(Duration::from_millis(40));
    assert!(read(&mut port, 5000) == counted(5000));

    other_end("+2..+90 serial hold");
    time::delay(Duration::from_millis(50));
    let text = lines(500);
    let queued = port.try_write(text.as_bytes());
    assert_eq!((queued, port.write_ready()), (BUFFER_SIZE + 16, Ok(false)));
    assert_eq!(port.write(b"more"), Err(Error::Stalled));
    port.write_all(&text.as_bytes()[queued..]).unwrap();
    assert!(last_sent(5000) == text);
}

#[dc_boot::test]
fn a_read_has_a_limit(console: Peripherals) {
    let mut port = open(console, Config::CONSOLE);
    port.set_read_limit(Duration::from_millis(3));
    let start = Instant::now();
    assert_eq!((port.read_ready(), port.read(&mut [0])), (Ok(false), Err(Error::TimedOut)));
    crate::time::assert_took(start, 3000);
}

#[dc_boot::test]
#[should_panic(expected = "queued text and all")]
fn a_panic_is_heard_through_an_open_port(console: Peripherals) {
    let _port = open(console, Config::new(115_200).unwrap());
    panic!("{}queued text and all", lines(5));
}

#[dc_boot::test]
fn log_records_are_printed_from_the_chosen_level() {
    dc_hal::logger::start(log::LevelFilter::Info).unwrap();
    log::warn!(target: "game", "{} lives left", 3);
    log::debug!("not shown");
    assert_eq!(last_sent(26), " WARN  game] 3 lives left\n");
}
