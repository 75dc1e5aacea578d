//! The instruction set. Everything else in the crate is derived from this table.
//!
//! A row is: name, syntax, bit pattern, timing, what is read, what is written, flags.

use crate::resources::bits::*;
use crate::row::Row;
use crate::row::flags::*;
use crate::timing::{br, co, divide, ex, fe, ls, mt};

macro_rules! instructions {
    ($($name:ident $syntax:literal $pattern:literal $timing:expr, $reads:expr => $writes:expr, $flags:expr;)*) => {
        /// One encoding. Whether a floating-point one works on singles, doubles or pairs is up to FPSCR.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u8)]
        pub enum Op {
            $(#[doc = concat!("`", $syntax, "`")] $name,)*
        }

        impl Op {
            /// Every encoding, in the order of their discriminants.
            pub const ALL: &[Op] = &[$(Op::$name,)*];
        }

        pub(crate) static ROWS: [Row; Op::ALL.len()] =
            [$(Row::new($syntax, $pattern, $timing, $reads, $writes, $flags),)*];
    };
}

instructions! {
    // Moves
    Mov         "mov Rm,Rn"                "0110nnnnmmmm0011" mt(0),    RM => RN, 0;
    MovImm      "mov #simm,Rn"             "1110nnnniiiiiiii" ex(1),    0 => RN, 0;
    Mova        "mova @(disp,pc),r0"       "11000111iiiiiiii" ex(1),    0 => R0, NO_SLOT;
    Movt        "movt Rn"                  "0000nnnn00101001" ex(1),    T => RN, 0;
    SwapB       "swap.b Rm,Rn"             "0110nnnnmmmm1000" ex(1),    RM => RN, 0;
    SwapW       "swap.w Rm,Rn"             "0110nnnnmmmm1001" ex(1),    RM => RN, 0;
    Xtrct       "xtrct Rm,Rn"              "0010nnnnmmmm1101" ex(1),    RM | RN => RN, 0;
    ExtuB       "extu.b Rm,Rn"             "0110nnnnmmmm1100" ex(1),    RM => RN, 0;
    ExtuW       "extu.w Rm,Rn"             "0110nnnnmmmm1101" ex(1),    RM => RN, 0;
    ExtsB       "exts.b Rm,Rn"             "0110nnnnmmmm1110" ex(1),    RM => RN, 0;
    ExtsW       "exts.w Rm,Rn"             "0110nnnnmmmm1111" ex(1),    RM => RN, 0;

    // Loads
    LoadWPc     "mov.w @(disp,pc),Rn"      "1001nnnniiiiiiii" ls(2),    0 => RN, LOAD | NO_SLOT;
    LoadLPc     "mov.l @(disp,pc),Rn"      "1101nnnniiiiiiii" ls(2),    0 => RN, LOAD | NO_SLOT;
    LoadB       "mov.b @Rm,Rn"             "0110nnnnmmmm0000" ls(2),    RM => RN, LOAD;
    LoadW       "mov.w @Rm,Rn"             "0110nnnnmmmm0001" ls(2),    RM => RN, LOAD;
    LoadL       "mov.l @Rm,Rn"             "0110nnnnmmmm0010" ls(2),    RM => RN, LOAD;
    LoadBInc    "mov.b @Rm+,Rn"            "0110nnnnmmmm0100" ls(2),    RM => RM | RN, LOAD;
    LoadWInc    "mov.w @Rm+,Rn"            "0110nnnnmmmm0101" ls(2),    RM => RM | RN, LOAD;
    LoadLInc    "mov.l @Rm+,Rn"            "0110nnnnmmmm0110" ls(2),    RM => RM | RN, LOAD;
    LoadBDisp   "mov.b @(disp,Rm),r0"      "10000100mmmmiiii" ls(2),    RM => R0, LOAD;
    LoadWDisp   "mov.w @(disp,Rm),r0"      "10000101mmmmiiii" ls(2),    RM => R0, LOAD;
    LoadLDisp   "mov.l @(disp,Rm),Rn"      "0101nnnnmmmmiiii" ls(2),    RM => RN, LOAD;
    LoadBR0     "mov.b @(r0,Rm),Rn"        "0000nnnnmmmm1100" ls(2),    R0 | RM => RN, LOAD;
    LoadWR0     "mov.w @(r0,Rm),Rn"        "0000nnnnmmmm1101" ls(2),    R0 | RM => RN, LOAD;
    LoadLR0     "mov.l @(r0,Rm),Rn"        "0000nnnnmmmm1110" ls(2),    R0 | RM => RN, LOAD;
    LoadBGbr    "mov.b @(disp,gbr),r0"     "11000100iiiiiiii" ls(2),    GBR => R0, LOAD;
    LoadWGbr    "mov.w @(disp,gbr),r0"     "11000101iiiiiiii" ls(2),    GBR => R0, LOAD;
    LoadLGbr    "mov.l @(disp,gbr),r0"     "11000110iiiiiiii" ls(2),    GBR => R0, LOAD;

    // Stores
    StoreB      "mov.b Rm,@Rn"             "0010nnnnmmmm0000" ls(1),    RM | RN => 0, STORE;
    StoreW      "mov.w Rm,@Rn"             "0010nnnnmmmm0001" ls(1),    RM | RN => 0, STORE;
    StoreL      "mov.l Rm,@Rn"             "0010nnnnmmmm0010" ls(1),    RM | RN => 0, STORE;
    StoreBDec   "mov.b Rm,@-Rn"            "0010nnnnmmmm0100" ls(1),    RM | RN => RN, STORE;
    StoreWDec   "mov.w Rm,@-Rn"            "0010nnnnmmmm0101" ls(1),    RM | RN => RN, STORE;
    StoreLDec   "mov.l Rm,@-Rn"            "0010nnnnmmmm0110" ls(1),    RM | RN => RN, STORE;
    StoreBDisp  "mov.b r0,@(disp,Rn)"      "10000000nnnniiii" ls(1),    R0 | RN => 0, STORE;
    StoreWDisp  "mov.w r0,@(disp,Rn)"      "10000001nnnniiii" ls(1),    R0 | RN => 0, STORE;
    StoreLDisp  "mov.l Rm,@(disp,Rn)"      "0001nnnnmmmmiiii" ls(1),    RM | RN => 0, STORE;
    StoreBR0    "mov.b Rm,@(r0,Rn)"        "0000nnnnmmmm0100" ls(1),    R0 | RM | RN => 0, STORE;
    StoreWR0    "mov.w Rm,@(r0,Rn)"        "0000nnnnmmmm0101" ls(1),    R0 | RM | RN => 0, STORE;
    StoreLR0    "mov.l Rm,@(r0,Rn)"        "0000nnnnmmmm0110" ls(1),    R0 | RM | RN => 0, STORE;
    StoreBGbr   "mov.b r0,@(disp,gbr)"     "11000000iiiiiiii" ls(1),    R0 | GBR => 0, STORE;
    StoreWGbr   "mov.w r0,@(disp,gbr)"     "11000001iiiiiiii" ls(1),    R0 | GBR => 0, STORE;
    StoreLGbr   "mov.l r0,@(disp,gbr)"     "11000010iiiiiiii" ls(1),    R0 | GBR => 0, STORE;

    // Cache
    Movca       "movca.l r0,@Rn"           "0000nnnn11000011" ls(3),    R0 | RN => 0, STORE | CACHE;
    Pref        "pref @Rn"                 "0000nnnn10000011" ls(1),    RN => 0, CACHE;
    Ocbi        "ocbi @Rn"                 "0000nnnn10010011" ls(1),    RN => 0, CACHE;
    Ocbp        "ocbp @Rn"                 "0000nnnn10100011" ls(1),    RN => 0, CACHE;
    Ocbwb       "ocbwb @Rn"                "0000nnnn10110011" ls(1),    RN => 0, CACHE;

    // Arithmetic
    Add         "add Rm,Rn"                "0011nnnnmmmm1100" ex(1),    RM | RN => RN, 0;
    AddImm      "add #simm,Rn"             "0111nnnniiiiiiii" ex(1),    RN => RN, 0;
    Addc        "addc Rm,Rn"               "0011nnnnmmmm1110" ex(1),    RM | RN | T => RN | T, 0;
    Addv        "addv Rm,Rn"               "0011nnnnmmmm1111" ex(1),    RM | RN => RN | T, 0;
    Sub         "sub Rm,Rn"                "0011nnnnmmmm1000" ex(1),    RM | RN => RN, 0;
    Subc        "subc Rm,Rn"               "0011nnnnmmmm1010" ex(1),    RM | RN | T => RN | T, 0;
    Subv        "subv Rm,Rn"               "0011nnnnmmmm1011" ex(1),    RM | RN => RN | T, 0;
    Neg         "neg Rm,Rn"                "0110nnnnmmmm1011" ex(1),    RM => RN, 0;
    Negc        "negc Rm,Rn"               "0110nnnnmmmm1010" ex(1),    RM | T => RN | T, 0;
    Dt          "dt Rn"                    "0100nnnn00010000" ex(1),    RN => RN | T, 0;
    Div0s       "div0s Rm,Rn"              "0010nnnnmmmm0111" ex(1),    RM | RN => T | MQ, 0;
    Div0u       "div0u"                    "0000000000011001" ex(1),    0 => T | MQ, 0;
    Div1        "div1 Rm,Rn"               "0011nnnnmmmm0100" ex(1),    RM | RN | T | MQ => RN | T | MQ, 0;
    MulL        "mul.l Rm,Rn"              "0000nnnnmmmm0111" co(2, 4), RM | RN => MACL, 0;
    MulsW       "muls.w Rm,Rn"             "0010nnnnmmmm1111" co(2, 4), RM | RN => MACL, 0;
    MuluW       "mulu.w Rm,Rn"             "0010nnnnmmmm1110" co(2, 4), RM | RN => MACL, 0;
    Dmuls       "dmuls.l Rm,Rn"            "0011nnnnmmmm1101" co(2, 4), RM | RN => MAC, 0;
    Dmulu       "dmulu.l Rm,Rn"            "0011nnnnmmmm0101" co(2, 4), RM | RN => MAC, 0;
    MacL        "mac.l @Rm+,@Rn+"          "0000nnnnmmmm1111" co(2, 4), RM | RN | MAC | S => RM | RN | MAC, LOAD;
    MacW        "mac.w @Rm+,@Rn+"          "0100nnnnmmmm1111" co(2, 4), RM | RN | MAC | S => RM | RN | MAC, LOAD;

    // Comparisons
    CmpEqImm    "cmp/eq #simm,r0"          "10001000iiiiiiii" mt(1),    R0 => T, 0;
    CmpEq       "cmp/eq Rm,Rn"             "0011nnnnmmmm0000" mt(1),    RM | RN => T, 0;
    CmpHs       "cmp/hs Rm,Rn"             "0011nnnnmmmm0010" mt(1),    RM | RN => T, 0;
    CmpGe       "cmp/ge Rm,Rn"             "0011nnnnmmmm0011" mt(1),    RM | RN => T, 0;
    CmpHi       "cmp/hi Rm,Rn"             "0011nnnnmmmm0110" mt(1),    RM | RN => T, 0;
    CmpGt       "cmp/gt Rm,Rn"             "0011nnnnmmmm0111" mt(1),    RM | RN => T, 0;
    CmpPz       "cmp/pz Rn"                "0100nnnn00010001" mt(1),    RN => T, 0;
    CmpPl       "cmp/pl Rn"                "0100nnnn00010101" mt(1),    RN => T, 0;
    CmpStr      "cmp/str Rm,Rn"            "0010nnnnmmmm1100" mt(1),    RM | RN => T, 0;
    Tst         "tst Rm,Rn"                "0010nnnnmmmm1000" mt(1),    RM | RN => T, 0;
    TstImm      "tst #uimm,r0"             "11001000iiiiiiii" mt(1),    R0 => T, 0;
    TstB        "tst.b #uimm,@(r0,gbr)"    "11001100iiiiiiii" co(3, 3), R0 | GBR => T, LOAD;

    // Logic
    And         "and Rm,Rn"                "0010nnnnmmmm1001" ex(1),    RM | RN => RN, 0;
    AndImm      "and #uimm,r0"             "11001001iiiiiiii" ex(1),    R0 => R0, 0;
    AndB        "and.b #uimm,@(r0,gbr)"    "11001101iiiiiiii" co(4, 4), R0 | GBR => 0, LOAD | STORE;
    Xor         "xor Rm,Rn"                "0010nnnnmmmm1010" ex(1),    RM | RN => RN, 0;
    XorImm      "xor #uimm,r0"             "11001010iiiiiiii" ex(1),    R0 => R0, 0;
    XorB        "xor.b #uimm,@(r0,gbr)"    "11001110iiiiiiii" co(4, 4), R0 | GBR => 0, LOAD | STORE;
    Or          "or Rm,Rn"                 "0010nnnnmmmm1011" ex(1),    RM | RN => RN, 0;
    OrImm       "or #uimm,r0"              "11001011iiiiiiii" ex(1),    R0 => R0, 0;
    OrB         "or.b #uimm,@(r0,gbr)"     "11001111iiiiiiii" co(4, 4), R0 | GBR => 0, LOAD | STORE;
    Not         "not Rm,Rn"                "0110nnnnmmmm0111" ex(1),    RM => RN, 0;
    Tas         "tas.b @Rn"                "0100nnnn00011011" co(5, 5), RN => T, LOAD | STORE;

    // Shifts
    Shll        "shll Rn"                  "0100nnnn00000000" ex(1),    RN => RN | T, 0;
    Shlr        "shlr Rn"                  "0100nnnn00000001" ex(1),    RN => RN | T, 0;
    Shal        "shal Rn"                  "0100nnnn00100000" ex(1),    RN => RN | T, 0;
    Shar        "shar Rn"                  "0100nnnn00100001" ex(1),    RN => RN | T, 0;
    Rotl        "rotl Rn"                  "0100nnnn00000100" ex(1),    RN => RN | T, 0;
    Rotr        "rotr Rn"                  "0100nnnn00000101" ex(1),    RN => RN | T, 0;
    Rotcl       "rotcl Rn"                 "0100nnnn00100100" ex(1),    RN | T => RN | T, 0;
    Rotcr       "rotcr Rn"                 "0100nnnn00100101" ex(1),    RN | T => RN | T, 0;
    Shll2       "shll2 Rn"                 "0100nnnn00001000" ex(1),    RN => RN, 0;
    Shlr2       "shlr2 Rn"                 "0100nnnn00001001" ex(1),    RN => RN, 0;
    Shll8       "shll8 Rn"                 "0100nnnn00011000" ex(1),    RN => RN, 0;
    Shlr8       "shlr8 Rn"                 "0100nnnn00011001" ex(1),    RN => RN, 0;
    Shll16      "shll16 Rn"                "0100nnnn00101000" ex(1),    RN => RN, 0;
    Shlr16      "shlr16 Rn"                "0100nnnn00101001" ex(1),    RN => RN, 0;
    Shad        "shad Rm,Rn"               "0100nnnnmmmm1100" ex(1),    RM | RN => RN, 0;
    Shld        "shld Rm,Rn"               "0100nnnnmmmm1101" ex(1),    RM | RN => RN, 0;

    // Branches
    Bt          "bt label"                 "10001001iiiiiiii" br(),     T => 0, BRANCH;
    Bf          "bf label"                 "10001011iiiiiiii" br(),     T => 0, BRANCH;
    BtS         "bt/s label"               "10001101iiiiiiii" br(),     T => 0, DELAYED;
    BfS         "bf/s label"               "10001111iiiiiiii" br(),     T => 0, DELAYED;
    Bra         "bra label"                "1010iiiiiiiiiiii" br(),     0 => 0, DELAYED;
    Bsr         "bsr label"                "1011iiiiiiiiiiii" br(),     0 => PR, DELAYED;
    Braf        "braf Rn"                  "0000nnnn00100011" co(2, 3), RN => 0, DELAYED;
    Bsrf        "bsrf Rn"                  "0000nnnn00000011" co(2, 3), RN => PR, DELAYED;
    Jmp         "jmp @Rn"                  "0100nnnn00101011" co(2, 3), RN => 0, DELAYED;
    Jsr         "jsr @Rn"                  "0100nnnn00001011" co(2, 3), RN => PR, DELAYED;
    Rts         "rts"                      "0000000000001011" co(2, 3), PR => 0, DELAYED;
    Rte         "rte"                      "0000000000101011" co(5, 5), CONTROL => SR, DELAYED | PRIVILEGED;
    Trapa       "trapa #uimm"              "11000011iiiiiiii" co(7, 7), SR => CONTROL, BRANCH;

    // System
    Nop         "nop"                      "0000000000001001" mt(0),    0 => 0, 0;
    Clrt        "clrt"                     "0000000000001000" mt(1),    0 => T, 0;
    Sett        "sett"                     "0000000000011000" mt(1),    0 => T, 0;
    Clrs        "clrs"                     "0000000001001000" co(1, 1), 0 => S, 0;
    Sets        "sets"                     "0000000001011000" co(1, 1), 0 => S, 0;
    Clrmac      "clrmac"                   "0000000000101000" co(1, 3), 0 => MAC, 0;
    Sleep       "sleep"                    "0000000000011011" co(4, 4), CONTROL => CONTROL, PRIVILEGED;
    Ldtlb       "ldtlb"                    "0000000000111000" co(1, 1), CONTROL => CONTROL, PRIVILEGED;
    LdcSr       "ldc Rm,sr"                "0100mmmm00001110" co(4, 4), RM => SR, PRIVILEGED | NO_SLOT;
    LdcSrInc    "ldc.l @Rm+,sr"            "0100mmmm00000111" co(4, 4), RM => RM | SR, LOAD | PRIVILEGED | NO_SLOT;
    LdcGbr      "ldc Rm,gbr"               "0100mmmm00011110" co(3, 3), RM => GBR, 0;
    LdcGbrInc   "ldc.l @Rm+,gbr"           "0100mmmm00010111" co(3, 3), RM => RM | GBR, LOAD;
    LdcVbr      "ldc Rm,vbr"               "0100mmmm00101110" co(1, 3), RM => CONTROL, PRIVILEGED;
    LdcVbrInc   "ldc.l @Rm+,vbr"           "0100mmmm00100111" co(1, 3), RM => RM | CONTROL, LOAD | PRIVILEGED;
    LdcSsr      "ldc Rm,ssr"               "0100mmmm00111110" co(1, 3), RM => CONTROL, PRIVILEGED;
    LdcSsrInc   "ldc.l @Rm+,ssr"           "0100mmmm00110111" co(1, 3), RM => RM | CONTROL, LOAD | PRIVILEGED;
    LdcSpc      "ldc Rm,spc"               "0100mmmm01001110" co(1, 3), RM => CONTROL, PRIVILEGED;
    LdcSpcInc   "ldc.l @Rm+,spc"           "0100mmmm01000111" co(1, 3), RM => RM | CONTROL, LOAD | PRIVILEGED;
    LdcDbr      "ldc Rm,dbr"               "0100mmmm11111010" co(1, 3), RM => CONTROL, PRIVILEGED;
    LdcDbrInc   "ldc.l @Rm+,dbr"           "0100mmmm11110110" co(1, 3), RM => RM | CONTROL, LOAD | PRIVILEGED;
    LdcBank     "ldc Rm,Rn_bank"           "0100mmmm1nnn1110" co(1, 3), RM => CONTROL, PRIVILEGED;
    LdcBankInc  "ldc.l @Rm+,Rn_bank"       "0100mmmm1nnn0111" co(1, 3), RM => RM | CONTROL, LOAD | PRIVILEGED;
    StcSr       "stc sr,Rn"                "0000nnnn00000010" co(2, 2), SR => RN, PRIVILEGED;
    StcSrDec    "stc.l sr,@-Rn"            "0100nnnn00000011" co(2, 2), RN | SR => RN, STORE | PRIVILEGED;
    StcGbr      "stc gbr,Rn"               "0000nnnn00010010" co(2, 2), GBR => RN, 0;
    StcGbrDec   "stc.l gbr,@-Rn"           "0100nnnn00010011" co(2, 2), RN | GBR => RN, STORE;
    StcVbr      "stc vbr,Rn"               "0000nnnn00100010" co(2, 2), CONTROL => RN, PRIVILEGED;
    StcVbrDec   "stc.l vbr,@-Rn"           "0100nnnn00100011" co(2, 2), RN | CONTROL => RN, STORE | PRIVILEGED;
    StcSsr      "stc ssr,Rn"               "0000nnnn00110010" co(2, 2), CONTROL => RN, PRIVILEGED;
    StcSsrDec   "stc.l ssr,@-Rn"           "0100nnnn00110011" co(2, 2), RN | CONTROL => RN, STORE | PRIVILEGED;
    StcSpc      "stc spc,Rn"               "0000nnnn01000010" co(2, 2), CONTROL => RN, PRIVILEGED;
    StcSpcDec   "stc.l spc,@-Rn"           "0100nnnn01000011" co(2, 2), RN | CONTROL => RN, STORE | PRIVILEGED;
    StcSgr      "stc sgr,Rn"               "0000nnnn00111010" co(3, 3), CONTROL => RN, PRIVILEGED;
    StcSgrDec   "stc.l sgr,@-Rn"           "0100nnnn00110010" co(3, 3), RN | CONTROL => RN, STORE | PRIVILEGED;
    StcDbr      "stc dbr,Rn"               "0000nnnn11111010" co(2, 2), CONTROL => RN, PRIVILEGED;
    StcDbrDec   "stc.l dbr,@-Rn"           "0100nnnn11110010" co(2, 2), RN | CONTROL => RN, STORE | PRIVILEGED;
    StcBank     "stc Rm_bank,Rn"           "0000nnnn1mmm0010" co(2, 2), CONTROL => RN, PRIVILEGED;
    StcBankDec  "stc.l Rm_bank,@-Rn"       "0100nnnn1mmm0011" co(2, 2), RN | CONTROL => RN, STORE | PRIVILEGED;
    LdsMach     "lds Rm,mach"              "0100mmmm00001010" co(1, 3), RM => MACH, 0;
    LdsMachInc  "lds.l @Rm+,mach"          "0100mmmm00000110" co(1, 3), RM => RM | MACH, LOAD;
    StsMach     "sts mach,Rn"              "0000nnnn00001010" co(1, 3), MACH => RN, 0;
    StsMachDec  "sts.l mach,@-Rn"          "0100nnnn00000010" co(1, 1), RN | MACH => RN, STORE;
    LdsMacl     "lds Rm,macl"              "0100mmmm00011010" co(1, 3), RM => MACL, 0;
    LdsMaclInc  "lds.l @Rm+,macl"          "0100mmmm00010110" co(1, 3), RM => RM | MACL, LOAD;
    StsMacl     "sts macl,Rn"              "0000nnnn00011010" co(1, 3), MACL => RN, 0;
    StsMaclDec  "sts.l macl,@-Rn"          "0100nnnn00010010" co(1, 1), RN | MACL => RN, STORE;
    LdsPr       "lds Rm,pr"                "0100mmmm00101010" co(2, 3), RM => PR, 0;
    LdsPrInc    "lds.l @Rm+,pr"            "0100mmmm00100110" co(2, 3), RM => RM | PR, LOAD;
    StsPr       "sts pr,Rn"                "0000nnnn00101010" co(2, 2), PR => RN, 0;
    StsPrDec    "sts.l pr,@-Rn"            "0100nnnn00100010" co(2, 2), RN | PR => RN, STORE;
    LdsFpul     "lds Rm,fpul"              "0100mmmm01011010" ls(1),    RM => FPUL, 0;
    LdsFpulInc  "lds.l @Rm+,fpul"          "0100mmmm01010110" co(1, 2), RM => RM | FPUL, LOAD;
    StsFpul     "sts fpul,Rn"              "0000nnnn01011010" ls(3),    FPUL => RN, 0;
    StsFpulDec  "sts.l fpul,@-Rn"          "0100nnnn01010010" co(1, 1), RN | FPUL => RN, STORE;
    LdsFpscr    "lds Rm,fpscr"             "0100mmmm01101010" co(1, 4), RM => FPSCR, 0;
    LdsFpscrInc "lds.l @Rm+,fpscr"         "0100mmmm01100110" co(1, 4), RM => RM | FPSCR, LOAD;
    StsFpscr    "sts fpscr,Rn"             "0000nnnn01101010" co(1, 3), FPSCR => RN, 0;
    StsFpscrDec "sts.l fpscr,@-Rn"         "0100nnnn01100010" co(1, 1), RN | FPSCR => RN, STORE;

    // Floating-point moves
    Fmov        "fmov FRm,FRn"             "1111nnnnmmmm1100" ls(0),    FM => FN, BY_SZ;
    Fload       "fmov @Rm,FRn"             "1111nnnnmmmm1000" ls(2),    RM => FN, LOAD | BY_SZ;
    FloadInc    "fmov @Rm+,FRn"            "1111nnnnmmmm1001" ls(2),    RM => RM | FN, LOAD | BY_SZ;
    FloadR0     "fmov @(r0,Rm),FRn"        "1111nnnnmmmm0110" ls(2),    R0 | RM => FN, LOAD | BY_SZ;
    Fstore      "fmov FRm,@Rn"             "1111nnnnmmmm1010" ls(1),    FM | RN => 0, STORE | BY_SZ;
    FstoreDec   "fmov FRm,@-Rn"            "1111nnnnmmmm1011" ls(1),    FM | RN => RN, STORE | BY_SZ;
    FstoreR0    "fmov FRm,@(r0,Rn)"        "1111nnnnmmmm0111" ls(1),    FM | R0 | RN => 0, STORE | BY_SZ;
    Fldi0       "fldi0 FRn"                "1111nnnn10001101" ls(0),    0 => FN, SINGLE;
    Fldi1       "fldi1 FRn"                "1111nnnn10011101" ls(0),    0 => FN, SINGLE;
    Flds        "flds FRm,fpul"            "1111mmmm00011101" ls(0),    FM => FPUL, 0;
    Fsts        "fsts fpul,FRn"            "1111nnnn00001101" ls(0),    FPUL => FN, 0;
    Fschg       "fschg"                    "1111001111111101" fe(1, 1), 0 => FPSCR, SINGLE;
    Frchg       "frchg"                    "1111101111111101" fe(1, 1), BANKS => FPSCR | BANKS, SINGLE;

    // Floating-point arithmetic
    Fabs        "fabs FRn"                 "1111nnnn01011101" ls(0),    FN => FN, BY_PR;
    Fneg        "fneg FRn"                 "1111nnnn01001101" ls(0),    FN => FN, BY_PR;
    Fadd        "fadd FRm,FRn"             "1111nnnnmmmm0000" fe(3, 1).double(fe(8, 6)), FM | FN => FN, BY_PR;
    Fsub        "fsub FRm,FRn"             "1111nnnnmmmm0001" fe(3, 1).double(fe(8, 6)), FM | FN => FN, BY_PR;
    Fmul        "fmul FRm,FRn"             "1111nnnnmmmm0010" fe(3, 1).double(fe(8, 6)), FM | FN => FN, BY_PR;
    Fdiv        "fdiv FRm,FRn"             "1111nnnnmmmm0011" divide(12, 1).double(divide(25, 3)), FM | FN => FN, BY_PR;
    Fsqrt       "fsqrt FRn"                "1111nnnn01101101" divide(11, 1).double(divide(24, 3)), FN => FN, BY_PR;
    FcmpEq      "fcmp/eq FRm,FRn"          "1111nnnnmmmm0100" fe(2, 1).double(co(2, 3)), FM | FN => T, BY_PR;
    FcmpGt      "fcmp/gt FRm,FRn"          "1111nnnnmmmm0101" fe(2, 1).double(co(2, 3)), FM | FN => T, BY_PR;
    Float       "float fpul,FRn"           "1111nnnn00101101" fe(3, 1).double(fe(4, 2)), FPUL => FN, BY_PR;
    Ftrc        "ftrc FRm,fpul"            "1111mmmm00111101" fe(3, 1).double(fe(4, 2)), FM => FPUL, BY_PR;
    Fcnvsd      "fcnvsd fpul,DRn"          "1111nnn010101101" fe(4, 2), FPUL => FN, DOUBLE;
    Fcnvds      "fcnvds DRm,fpul"          "1111mmm010111101" fe(4, 2), FM => FPUL, DOUBLE;
    Fmac        "fmac fr0,FRm,FRn"         "1111nnnnmmmm1110" fe(3, 1), FR0 | FM | FN => FN, SINGLE;
    Fipr        "fipr FVm,FVn"             "1111nnmm11101101" fe(4, 1), FM | FN => FN_LAST, SINGLE;
    Ftrv        "ftrv xmtrx,FVn"           "1111nn0111111101" fe(7, 4), FN | BACK_BANK => FN, SINGLE;
    Fsca        "fsca fpul,DRn"            "1111nnn011111101" fe(7, 4), FPUL => FN, SINGLE;
    Fsrra       "fsrra FRn"                "1111nnnn01111101" fe(6, 3), FN => FN, SINGLE;
}
