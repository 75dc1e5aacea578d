//! Builds a story's tables and instructions, for both the compiler and the reader of JSON.

use std::collections::{HashMap, HashSet};

use dc_formats::story::{Code, Counter, External, Item, MAX_OPERAND, NONE, Op, Operator, Place, Program, key};

/// An address that may not be known yet.
#[derive(Clone, Copy)]
pub(super) struct Label(usize);

/// A `LIST`'s name, and its items with their numbers.
pub(super) type ListDefinition = (String, Vec<(String, i32)>);

/// A knot or a stitch that the game can start at.
pub(super) struct Entry {
    pub label: Label,
    pub parameters: usize,
}

#[derive(Default)]
pub(super) struct Assembler {
    program: Program,
    addresses: Vec<u32>,
    /// Instructions whose operands are labels.
    pending: Vec<(usize, Code, Label)>,
    place_labels: Vec<(Label, Option<Label>)>,
    fallbacks: Vec<Option<Label>>,
    strings: HashMap<String, u32>,
    numbers: HashMap<u32, u32>,
    globals: HashMap<String, u32>,
    temporaries: HashMap<String, u32>,
    counters: HashMap<String, u32>,
    places: HashMap<String, u32>,
    externals: HashMap<String, u32>,
    lists: HashMap<String, u32>,
    /// By `item` and by `list.item`.
    items: HashMap<String, Vec<u32>>,
    counter_keys: HashSet<u32>,
    place_keys: HashSet<u32>,
}

/// Gives a name's index, and whether it is new.
fn intern(names: &mut HashMap<String, u32>, name: &str) -> (u32, bool) {
    let next = names.len() as u32;
    let index = names.get(name).copied().unwrap_or_else(|| *names.entry(name.into()).or_insert(next));
    (index, index == next)
}

fn unused_key(taken: &mut HashSet<u32>, path: &str) -> u32 {
    (0..).map(|step| key(path).wrapping_add(step)).find(|&key| taken.insert(key)).unwrap_or_default()
}

impl Assembler {
    pub fn new(lists: &[ListDefinition]) -> Self {
        let (mut this, mut items) = (Self::default(), Vec::new());
        for (index, (list, own)) in (0..).zip(lists) {
            let name = this.string(list);
            this.program.lists.push(name);
            this.lists.insert(list.clone(), index);
            items.extend(own.iter().map(|(item, value)| (*value, list, index, item)));
        }
        items.sort_by_key(|&(value, list, ..)| (value, list));
        for (index, (value, list_name, list, item)) in (0..).zip(items) {
            let name = this.string(item);
            this.program.items.push(Item { name, list, value });
            for spelling in [item.clone(), format!("{list_name}.{item}")] {
                this.items.entry(spelling).or_default().push(index);
            }
        }
        this
    }

    /// The instructions so far.
    pub fn len(&self) -> usize {
        self.program.ops.len()
    }

    /// Those of the globals and the items.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.globals.keys().chain(self.items.keys()).map(String::as_str)
    }

    pub fn label(&mut self) -> Label {
        self.addresses.push(NONE);
        Label(self.addresses.len() - 1)
    }

    pub fn bind(&mut self, label: Label) {
        self.addresses[label.0] = self.program.ops.len() as u32;
    }

    pub fn op(&mut self, code: Code) {
        self.op_with(code, 0);
    }

    pub fn op_with(&mut self, code: Code, operand: u32) {
        self.program.ops.push(Op::new(code, operand));
    }

    pub fn op_to(&mut self, code: Code, label: Label) {
        self.pending.push((self.program.ops.len(), code, label));
        self.op(code);
    }

    pub fn apply(&mut self, operator: Operator) {
        self.op_with(Code::Apply, operator as u32);
    }

    pub fn print(&mut self, text: &str) {
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.op(Code::Newline);
            }
            if !line.is_empty() {
                let string = self.string(line);
                self.op_with(Code::Text, string);
            }
        }
    }

    pub fn push_string(&mut self, text: &str) {
        let string = self.string(text);
        self.op_with(Code::String, string);
    }

    pub fn push_int(&mut self, value: i32) {
        self.push_number(Code::Int, value as u32);
    }

    pub fn push_float(&mut self, value: f32) {
        self.push_number(Code::Float, value.to_bits());
    }

    fn push_number(&mut self, code: Code, bits: u32) {
        let numbers = &mut self.program.numbers;
        let index = *self.numbers.entry(bits).or_insert_with(|| {
            numbers.push(bits);
            numbers.len() as u32 - 1
        });
        self.op_with(code, index);
    }

    /// Pushes a list of these items. While it is empty, it belongs to `origins`.
    pub fn push_list(&mut self, items: &[u32], origins: &[u32]) {
        let (code, members) = match (items, origins) {
            ([], []) => (Code::Empty, &[MAX_OPERAND][..]),
            ([], _) => (Code::Empty, origins),
            _ => (Code::Item, items),
        };
        for (index, &member) in members.iter().enumerate() {
            self.op_with(code, member);
            if index > 0 {
                self.apply(Operator::Add);
            }
        }
    }

    fn string(&mut self, text: &str) -> u32 {
        let (index, is_new) = intern(&mut self.strings, text);
        if is_new {
            self.program.text.push_str(text);
            self.program.string_ends.push(self.program.text.len() as u32);
        }
        index
    }

    pub fn list(&self, name: &str) -> Option<u32> {
        self.lists.get(name).copied()
    }

    /// The items that `item` or `list.item` may mean.
    pub fn items(&self, name: &str) -> &[u32] {
        self.items.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn add_global(&mut self, name: &str) {
        if intern(&mut self.globals, name).1 {
            let string = self.string(name);
            self.program.globals.push(string);
        }
    }

    pub fn global(&self, name: &str) -> Option<u32> {
        self.globals.get(name).copied()
    }

    /// Does something to a temporary variable.
    pub fn temporary(&mut self, code: Code, name: &str) {
        let index = intern(&mut self.temporaries, name).0;
        self.op_with(code, index);
    }

    pub fn counter(&mut self, path: &str) -> u32 {
        let (index, is_new) = intern(&mut self.counters, path);
        if is_new {
            self.program.counters.push(Counter { key: unused_key(&mut self.counter_keys, path), keeps_turn: 0 });
        }
        index
    }

    pub fn keep_turn(&mut self, counter: u32) {
        self.program.counters[counter as usize].keeps_turn = 1;
    }

    /// The first call for a path describes it.
    pub fn place(&mut self, path: &str, address: Label, counter: Option<u32>) -> u32 {
        let (index, is_new) = intern(&mut self.places, path);
        if is_new {
            let (key, counter) = (unused_key(&mut self.place_keys, path), counter.unwrap_or(NONE));
            self.program.places.push(Place { key, name: NONE, address: 0, entry: NONE, parameters: 0, counter });
            self.place_labels.push((address, None));
        }
        index
    }

    /// Makes a place known to the game. A function has no entry.
    pub fn publish(&mut self, place: u32, path: &str, entry: Option<Entry>) {
        let name = self.string(path);
        let row = &mut self.program.places[place as usize];
        (row.name, row.parameters) = (name, entry.as_ref().map_or(0, |entry| entry.parameters as u32));
        self.place_labels[place as usize].1 = entry.map(|entry| entry.label);
    }

    pub fn call_external(&mut self, name: &str, parameters: usize, fallback: Option<Label>) {
        let (index, is_new) = intern(&mut self.externals, name);
        if is_new {
            let name = self.string(name);
            self.program.externals.push(External { name, parameters: parameters as u32, fallback: NONE });
            self.fallbacks.push(fallback);
        }
        self.op_with(Code::External, index);
    }

    /// Where the code that sets up the globals begins. It comes after every knot.
    pub fn begin_setup(&mut self) {
        self.program.setup = self.program.ops.len() as u32;
    }

    pub fn finish(mut self) -> Program {
        // A label may be bound at the very end.
        self.op(Code::End);
        let address = |label: Label| self.addresses[label.0];
        for &(place, code, label) in &self.pending {
            self.program.ops[place] = Op::new(code, address(label));
        }
        for (place, &(own, entry)) in self.program.places.iter_mut().zip(&self.place_labels) {
            (place.address, place.entry) = (address(own), entry.map_or(NONE, address));
        }
        for (external, fallback) in self.program.externals.iter_mut().zip(&self.fallbacks) {
            external.fallback = fallback.map_or(NONE, address);
        }
        self.program
    }
}
