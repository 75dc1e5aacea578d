//! The controllers at each recent vertical blank, so that a game which is late can catch up in order.

use crate::Controller;
use crate::port::PortState;

pub const LENGTH: u32 = 64;

type Sample = [Option<Controller>; 4];

pub struct History {
    samples: [Sample; LENGTH as usize],
    latest: u32,
}

impl History {
    pub fn new() -> Self {
        Self { samples: [const { [const { None }; 4] }; LENGTH as usize], latest: 0 }
    }

    pub fn record(&mut self, ports: &[PortState; 4]) {
        self.latest = self.latest.wrapping_add(1);
        for (kept, port) in self.samples[(self.latest % LENGTH) as usize].iter_mut().zip(ports) {
            kept.clone_from(&port.input.controller);
            kept.iter_mut().for_each(Controller::forget_edges);
        }
    }

    pub fn latest(&self) -> u32 {
        self.latest
    }

    pub fn at(&self, blank: u32) -> Option<&Sample> {
        (self.latest.wrapping_sub(blank) < LENGTH).then(|| &self.samples[(blank % LENGTH) as usize])
    }
}
