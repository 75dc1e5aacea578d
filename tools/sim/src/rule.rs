//! The hardware's rules, each with the name that switches it off and its cure.

use std::fmt;
use std::str::FromStr;

use crate::Error;

macro_rules! rules {
    ($($(#[$doc:meta])+ $variant:ident $name:literal $cure:literal)+) => {
        /// Something that a console punishes and emulators forgive.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Rule {
            $($(#[$doc])+ $variant,)+
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Rule] = &[$(Rule::$variant),+];

            /// The name by which reports and users call this rule.
            pub fn name(self) -> &'static str {
                match self {
                    $(Rule::$variant => $name,)+
                }
            }

            /// What a program that breaks this rule should do instead.
            pub fn cure(self) -> &'static str {
                match self {
                    $(Rule::$variant => $cure,)+
                }
            }
        }
    };
}

rules! {
    /// A disc's licence block is present but not exact.
    DiscLicence "disc-licence"
    "Take the block from an intact IP.BIN with `cargo dc licence`, and build the disc again."
    /// A disc's last session does not start with an IP.BIN.
    DiscHardwareId "disc-hardware-id"
    "Put an IP.BIN that starts with the hardware ID in the first 16 sectors of the last session."
    /// A disc names no region, or lacks the slot of one that it names.
    DiscRegionSlot "disc-region-slot"
    "Give each region in the header its slot at 0x3700."
    /// A disc's file system disagrees with where its session starts.
    DiscExtents "disc-extents"
    "Build the file system for the session's start: its extents are absolute."
    /// A disc's boot file is missing or wrongly scrambled.
    DiscBootFile "disc-boot-file"
    "Put the file that the header names in the root, as a flat binary that is scrambled once."
    /// A sector's EDC or ECC is wrong.
    DiscErrorCodes "disc-error-codes"
    "Build the image again with a tool that computes EDC and ECC."
    /// A track is too short to burn.
    DiscShortTrack "disc-short-track"
    "Pad each track to 300 sectors."
    /// A disc has one session, or gaps that no drive would leave.
    DiscLayout "disc-layout"
    "Use two sessions, start the second 11,400 sectors after the first ends, and give tracks pregaps of 150."
    /// Something that is read from a disc is in a Form 2 sector.
    DiscSectorForm "disc-sector-form"
    "Write data as Mode 2 Form 1."
    /// A disc's IP.BIN has no code after its region slots.
    DiscBootstrap "disc-bootstrap"
    "Make IP.BIN again, with its bootstraps."
    /// Cache RAM was used while disabled.
    CacheRam "cache-ram"
    "Move the stack to main RAM before clearing CCR.ORA."
    /// The program wrote to the memory of the BIOS and the loader.
    LowMemory "low-memory"
    "Keep everything at or above 0x8C010000. Look for a stray pointer."
    /// The program read or wrote through a null pointer.
    NullPointer "null-pointer"
    "Look for a null pointer, or a field or element of one. To read the boot ROM on purpose, use 0xA0000000."
    /// The program used hardware that belongs to dcload.
    LoaderHardware "loader-hardware"
    "Under dcload-serial, leave the serial port alone and print through the loader. Under dcload-ip, leave PMCR1 alone."
    /// dcload was called, or returned to, in a way that it does not survive.
    LoaderCall "loader-call"
    "Mask interrupts around each call. To end, restore the loader's VBR, make call 15 and jump to the first PR."
    /// A register was polled for longer than any device takes.
    UnboundedWait "unbounded-wait"
    "Give the wait a time limit, and check that the device was started."
    /// A load, a store or a jump was misaligned.
    Misaligned "misaligned"
    "Align data to its size, and to 8 bytes for a paired `fmov`, or use `read_unaligned`."
    /// CCR or a cache's array was changed in an unsafe way.
    CacheControl "cache-control"
    "Change them from P2, run eight instructions before leaving it, and invalidate a cache when first enabling it."
    /// DMA read memory whose newest data was in the operand cache.
    DmaDirty "dma-dirty"
    "Write the buffer back (`ocbwb` or `ocbp`) before starting the transfer."
    /// The operand cache and RAM disagreed, and it mattered.
    StaleCache "stale-cache"
    "Give the buffer whole 32-byte lines, and purge or invalidate them before anything bypasses the cache."
    /// An instruction ran that had been overwritten.
    StaleCode "stale-code"
    "After writing code, write the operand cache back and invalidate the instruction cache."
    /// A store queue was misused.
    StoreQueue "store-queue"
    "Set both QACRs, store 32 or 64 bits at a time, and keep interrupt handlers away from the queues."
    /// The FPU was used in a mode that traps or is undefined.
    FpuMode "fpu-mode"
    "Keep FPSCR.DN set, never set PR and SZ together, and use each instruction in its own precision."
    /// An exception happened while exceptions were blocked, which resets the console.
    BlockedFault "blocked-fault"
    "Clear SR.BL at start-up, and do nothing that can fault in a handler until it is clear."
    /// An exception or interrupt happened before the program had vectors.
    NoHandler "no-handler"
    "Point VBR at the program's own handlers first."
    /// A delay slot held an instruction that is illegal there.
    DelaySlot "delay-slot"
    "Keep branches, `trapa`, writes to SR and PC-relative loads out of delay slots."
    /// An interrupt handler returned with registers changed.
    HandlerClobber "handler-clobber"
    "Save and restore every register that the handler or its callees touch, PR, MACH, MACL, FPUL and FPSCR included."
    /// An interrupt handler used the FPU in whatever mode it found.
    HandlerFpscr "handler-fpscr"
    "Save FPSCR and load a known value before the handler's first FPU instruction."
    /// The serial port's FIFO was written while full or read while empty.
    SerialFifo "serial-fifo"
    "Enable the transmitter, and check SCFDR2 before each access. TDFE stays set until it is cleared."
    /// An undefined value reached a branch, an address or a device.
    Uninitialized "uninitialised"
    "Write the memory or register before using it."
    /// An address, command or mode that the simulator does not model was used.
    Unmodelled "unmodelled"
    "Check the address. If it is right, the simulator lacks this hardware: try the program elsewhere."
    /// A register was accessed with the wrong width, in the wrong direction or through the cache.
    RegisterAccess "register-access"
    "Access a register through an uncached address, with its own width."
    /// A DMA address or length is misaligned, protected or inconsistent.
    DmaSetup "dma-setup"
    "Give DMA a physical, 32-byte-aligned address and length, inside the range that its protection register allows."
    /// The flash memory was read while the drive's DMA had their bus.
    FlashAccess "flash-access"
    "Wait for 0xA05F7418 to read 0 before reading flash memory."
    /// The drive was accessed while locked.
    DriveLocked "drive-locked"
    "Unless 0xA05F74EC reads 3, write 0x1FFFFF to 0xA05F74E4, then read all of the boot ROM as 32-bit words."
    /// The drive was accessed out of turn.
    DriveProtocol "drive-protocol"
    "Wait for BSY to clear before each step, and move data only while DRQ is set."
    /// The video mode cannot be shown through the cable that is plugged in.
    VideoMode "video-mode"
    "Read the cable from PDTRA, copy it to 0xA0702C00, and set a mode that suits it while the picture is blanked."
    /// The tile accelerator got input before it was ready.
    TaInit "ta-init"
    "Release the reset, set the buffers, write TA_LIST_INIT and read it back, then send lists."
    /// A list was reopened, or a strip or a record was left unfinished.
    TaSequence "ta-sequence"
    "Send each list once, in whole records: a header, strips that each mark their last vertex, then the end of the list."
    /// A render began before its lists were complete.
    EarlyRender "early-render"
    "Wait for the end event of every list that the region array names. An empty list needs a header and an end too."
    /// The tile accelerator ran out of parameter or object-list memory.
    TaOverflow "ta-overflow"
    "Send less, or give the tile accelerator larger buffers."
    /// The region array, an object list or the background is malformed.
    RegionArray "region-array"
    "Write a dummy entry, then one for each tile with the last one marked, and put the background where ISP_BACKGND_T points."
    /// Video memory was written a byte at a time.
    VramByteWrite "vram-byte-write"
    "Write video memory 16 or 32 bits at a time, or through the store queues."
    /// Two things that one render uses share video memory.
    VramOverlap "vram-overlap"
    "Keep them apart in both views: texture address N lies at N/2 in both 4 MiB banks of the 32-bit view."
    /// Memory or a register changed under a render that was using it.
    MidRenderChange "mid-render-change"
    "Wait for the end of the render, or use a second buffer."
    /// A texture's control words describe something that the hardware cannot draw.
    IllegalTexture "illegal-texture"
    "Make mipmapped textures square and twiddled, stride textures untwiddled, and keep all inside video memory."
    /// A vertex is not finite, or its depth is not positive.
    VertexDepth "vertex-depth"
    "Clip against the near plane before dividing by w: the hardware does not."
    /// A Maple transfer was restarted or changed while it ran.
    MapleBusy "maple-busy"
    "Wait for 0xA05F6C18 to read 0 before setting up the next transfer."
    /// A device asked for a frame again and got another.
    MapleResend "maple-resend"
    "After reply -4, send the same frame again later."
    /// A VMU was written out of order, or a write was not completed.
    VmuWrite "vmu-write"
    "Write phases 0 to 3, then command 13 with phase 4. Create a file as data, FAT, directory; delete it as directory, FAT."
    /// A rumble pack was given a motor that it lacks, or was left running.
    Rumble "rumble"
    "Name motor 1 in every effect, and stop a continuous one before the program ends."
    /// The G2 bus was used without regard to its FIFO or its DMA.
    G2Access "g2-access"
    "Suspend G2 DMA, and wait for bits 0, 4 and 5 of 0xA05F688C to clear before a read and after every eight writes."
    /// A sound is too long for a channel, misaligned, or outside sound RAM.
    SoundSample "sound-sample"
    "Keep a sound to 65,534 samples, start 16-bit ones at an even address, and loop ADPCM streams on multiples of four."
    /// A sound channel was used before it was ready.
    SoundSetup "sound-setup"
    "Write a channel's registers and its samples before its key, and pause between selecting a channel and reading its monitor."
    /// The register that holds both video and sound bits was written without being read.
    BlindAvWrite "blind-av-write"
    "Read 0xA0702C00, change only your own bits, and write it back."
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(name: &str) -> Result<Rule, Error> {
        Rule::ALL.iter().copied().find(|rule| rule.name().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let names: Vec<_> = Rule::ALL.iter().map(|rule| rule.name()).collect();
            Error(format!("there is no rule `{name}`; the rules are {}", names.join(", ")))
        })
    }
}

/// One breach of a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// The rule that was broken.
    pub rule: Rule,
    /// What the program did, with the addresses and values involved.
    pub detail: String,
}
