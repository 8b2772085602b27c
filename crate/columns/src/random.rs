//! Randomness that is a pure function of the workspace.

/// FNV-1a. It must never change: stored workspaces are rebuilt with the names and samples that derive from it.
pub fn seed_of(text: &str) -> u64 {
    text.bytes().fold(0xCBF2_9CE4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3))
}

/// `java.util.Random`, so that `rand(seed)` draws what the engines draw.
#[derive(Clone, Copy)]
pub struct Random(u64);

impl Random {
    const MULTIPLIER: u64 = 0x5_DEEC_E66D;
    const MASK: u64 = (1 << 48) - 1;

    pub fn new(seed: u64) -> Self {
        Self((seed ^ Self::MULTIPLIER) & Self::MASK)
    }

    /// Up to 32 bits.
    pub fn bits(&mut self, count: u32) -> u64 {
        self.0 = self.0.wrapping_mul(Self::MULTIPLIER).wrapping_add(0xB) & Self::MASK;
        self.0 >> (48 - count)
    }

    /// From 0 up to 1.
    pub fn fraction(&mut self) -> f64 {
        (self.bits(26) << 27 | self.bits(27)) as f64 / (1u64 << 53) as f64
    }

    /// A version 4 UUID.
    pub fn uuid(&mut self) -> String {
        let [a, b, c, d, e, f] = [32, 16, 12, 14, 16, 32].map(|count| self.bits(count));
        format!("{a:08x}-{b:04x}-4{c:03x}-{:04x}-{e:04x}{f:08x}", d | 0x8000)
    }
}
