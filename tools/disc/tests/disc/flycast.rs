//! Discs boot in Flycast, through our bootstraps.

use std::process::Command;

use dc_disc::{Format, Layout, Licence};

use crate::support::*;

/// Leaves the state in which it was entered at 0x8C800000, and last the sum of the words that follow it.
const PROBE: &str = "
        mov.l   report, r1
        stc.l   sr, @-r1
        stc.l   vbr, @-r1
        sts.l   pr, @-r1
        sts     fpscr, r0
        mov.l   r0, @-r1
        mov.l   r15, @-r1
        mov.l   ccr, r0
        mov.l   @r0, r0
        mov.l   r0, @-r1
        mov.l   chcr2, r0
        mov.l   @r0, r0
        mov.l   r0, @-r1
        mov.l   words, r2
        mova    payload, r0
        mov     #0, r3
1:      mov.l   @r0+, r4
        rotl    r3
        dt      r2
        bf/s    1b
        add     r4, r3
        mov.l   r3, @-r1
        rts
        nop
        .balign 4
report: .long   0x8C800020
ccr:    .long   0xFF00001C
chcr2:  .long   0xFFA0002C
words:  .long   25000
payload:
";

/// Prints the frame in which the report appears, and the report.
const WATCHER: &str = "
frame = 0
flycast_callbacks = { vblank = function()
    frame = frame + 1
    if done or (flycast.memory.read32(0x8C800000) == 0 and frame < 1200) then return end
    done = true
    local line = 'report ' .. string.format('%x', frame)
    for word = 0, 7 do line = line .. string.format(' %x', flycast.memory.read32(0x8C800000 + 4 * word)) end
    print(line)
    flycast.emulator.exit()
end }
";

const SETTINGS: &str = "config:UseReios=yes,config:Dreamcast.Cable=0,config:pvr.rend=0,audio:backend=null,\
    config:FetchBoxart=no,config:UploadCrashLogs=no,network:EnableUPnP=no,network:DCNet=no";

const IMAGES: [(Format, Layout); 5] = [
    (Format::Cdi, Layout::AudioData),
    (Format::Cdi, Layout::DataData),
    (Format::Cue, Layout::AudioData),
    (Format::Cue, Layout::DataData),
    (Format::Gdi, Layout::AudioData),
];

/// Boots each sort of image, checks what the program saw, and gives the frames in which it started.
fn boot(licence: Option<Licence>, is_padded: bool) -> Option<[u32; IMAGES.len()]> {
    let flycast = outside("DC_FLYCAST", "flycast")?;
    let xvfb_run = outside("DC_XVFB_RUN", "xvfb-run")?;
    let payload = noise(7, 100_000);
    let words = payload.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
    let sum = words.fold(0u32, |sum, word| sum.rotate_left(1).wrapping_add(word));
    let program = [dc_sh4::assemble_at(PROBE, LOAD_ADDRESS).unwrap(), payload].concat();

    Some(IMAGES.map(|(format, layout)| {
        let shop = Workshop::new();
        let mut disc = shop.sample_disc(&program, layout);
        (disc.licence, disc.is_padded) = (licence.clone(), is_padded);
        let image = shop.path("my gáme").with_extension(format.extension());
        disc.write(&image, format).unwrap();
        let layout = format!("{format:?}, {layout}");
        shop.put("flycast/flycast.lua", WATCHER);
        let mut command = Command::new(&xvfb_run);
        command.args(["-a", "timeout", "120"]).arg(&flycast).args(["-config", SETTINGS]).arg(image);
        let output =
            command.envs(["XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, shop.path("")))).output().unwrap();

        let said = String::from_utf8_lossy(&output.stdout);
        let Some(report) = said.lines().find_map(|line| line.strip_prefix("report ")) else { panic!("{output:?}") };
        let report: Vec<u32> = report.split(' ').map(|word| u32::from_str_radix(word, 16).unwrap()).collect();
        let [frame, seen_sum, chcr2, ccr, stack, fpscr, caller, vbr, sr] = report[..] else { panic!("{said}") };
        assert_eq!(seen_sum, sum, "{layout}: the program arrived whole");
        assert_eq!(chcr2, 0x12C0, "{layout}: bootstrap 1 ran");
        assert!((0xAC00_E000..0xAC00_E040).contains(&caller), "{layout}: called from {caller:#x}, not bootstrap 2");
        assert_eq!([ccr, stack, vbr, fpscr, sr & !1], [0, 0x8C00_F400, 0x8C00_F400, 0x4_0000, 0x4000_00F0], "{layout}");
        frame
    }))
}

#[test]
fn every_image_boots_through_the_stub() {
    let Some(frames) = boot(None, false) else { return };
    assert!(frames.iter().all(|&frame| frame < 30), "{frames:?}");
}

#[test]
fn every_image_boots_through_the_licence_screen() {
    let Some(template) = outside("DC_IP_TEMPLATE", "ip.tmpl") else { return };
    let Some(frames) = boot(Some(Licence::extract(template).unwrap()), false) else { return };
    assert!(frames.iter().all(|&frame| frame > 60), "the screen was skipped: {frames:?}");
}

#[test]
fn every_image_boots_when_padded() {
    if std::env::var_os("DC_SOAK").is_none_or(|value| value != "1") {
        return eprintln!("skipped: set DC_SOAK=1 to write 800 MB for each");
    }
    boot(None, true);
}
