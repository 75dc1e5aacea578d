//! The nested chunks that a 3DS file is made of.

const CUT_SHORT: &str = "it is cut short, or a chunk claims more than it holds; export it again";
const HEADER_BYTES: usize = 6;

/// What is left of a chunk's contents.
#[derive(Clone, Copy)]
pub(super) struct Chunk<'a>(pub &'a [u8]);

impl<'a> Chunk<'a> {
    fn take(&mut self, len: usize) -> Result<&'a [u8], String> {
        Ok(self.0.split_off(..len).ok_or(CUT_SHORT)?)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], String> {
        Ok(self.take(N)?.as_chunks().0[0])
    }

    pub fn bytes(&mut self) -> Result<[u8; 3], String> {
        self.array()
    }

    pub fn u16(&mut self) -> Result<u16, String> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, String> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn floats<const N: usize>(&mut self) -> Result<[f32; N], String> {
        let numbers = self.take(4 * N)?.as_chunks().0;
        Ok(std::array::from_fn(|n| f32::from_le_bytes(numbers[n])))
    }

    /// A 16-bit count, and then that many items.
    pub fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T, String>) -> Result<Vec<T>, String> {
        (0..self.u16()?).map(|_| item(self)).collect()
    }

    pub fn text(&mut self) -> Result<String, String> {
        let len = self.0.iter().position(|&byte| byte == 0).ok_or(CUT_SHORT)?;
        Ok(dc_catalog::text::decode(&self.take(len + 1)?[..len]))
    }

    /// The next chunk within, and its id.
    pub fn child(&mut self) -> Result<(u16, Self), String> {
        let (id, len) = (self.u16()?, self.u32()? as usize);
        Ok((id, Self(self.take(len.checked_sub(HEADER_BYTES).ok_or(CUT_SHORT)?)?)))
    }

    /// All the chunks within.
    pub fn children(mut self) -> Result<Vec<(u16, Self)>, String> {
        std::iter::from_fn(|| (self.0.len() >= HEADER_BYTES).then(|| self.child())).collect()
    }
}
