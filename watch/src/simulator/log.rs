//! Reads Oclgrind's messages.

/// What Oclgrind has said about one launch.
#[derive(Debug, Default, PartialEq)]
pub struct Log {
    pub messages: Vec<Message>,
    /// It has reached its limit on messages, and kept the rest back.
    pub is_cut_short: bool,
    /// The first thing that it could not do, or that we cannot read. Nothing after that is read.
    pub failure: Option<Failure>,
}

#[derive(Debug, PartialEq)]
pub enum Failure {
    Fatal(String),
    NotUnderstood(String),
}

#[derive(Debug, PartialEq)]
pub struct Message {
    pub mistake: Mistake,
    /// One, or two for a race and for barriers that differ.
    pub sites: Vec<Site>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mistake {
    OutOfBounds {
        is_write: bool,
        size: u64,
        space: Space,
        address: u64,
    },
    /// An index that is beyond its array's type. The access may still be inside the variable.
    BadIndex {
        index: i64,
        length: u64,
    },
    WriteToReadOnly,
    ReadOfWriteOnly,
    Race {
        space: Space,
        address: u64,
        is_between_writes: bool,
    },
    /// Only some of a group's work-items have reached a barrier.
    MissedBarrier {
        reached: u64,
        of: u64,
    },
    DifferentBarriers,
    DifferentCopies,
    UnawaitedCopy,
    Misaligned,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space {
    Global,
    Local,
    Private,
}

/// Who did something, and where.
#[derive(Debug, Default, PartialEq)]
pub struct Site {
    /// `None` for what a whole group does.
    pub work_item: Option<[u64; 3]>,
    pub group: Option<[u64; 3]>,
    /// In LLVM's language.
    pub instruction: String,
    pub position: Option<Position>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    pub file: String,
    /// Both count from 1.
    pub line: usize,
    pub column: usize,
}

impl Site {
    pub fn is_atomic(&self) -> bool {
        self.instruction.contains("call ") && self.instruction.contains("atom")
    }

    pub fn is_volatile(&self) -> bool {
        self.instruction.contains(" volatile ")
    }

    pub fn is_load(&self) -> bool {
        self.instruction.contains("= load ") || self.instruction.contains("vload")
    }

    pub fn is_store(&self) -> bool {
        self.instruction.starts_with("store ") || self.instruction.contains("vstore")
    }

    pub fn is_of_a_vector(&self) -> bool {
        ["load <", "store <"].iter().any(|it| self.instruction.contains(it))
    }

    pub fn stores_a_constant(&self) -> bool {
        let value = self.instruction.strip_prefix("store ").and_then(|it| it.split(',').next());
        value.is_some_and(|value| !value.contains('%'))
    }
}

impl Log {
    pub fn parse(text: &str) -> Self {
        let mut log = Self::default();
        let mut lines = text.lines().filter(|line| !line.trim().is_empty()).peekable();
        while let Some(headline) = lines.next() {
            let body =
                Vec::from_iter(std::iter::from_fn(|| lines.next_if(|it| it.starts_with('\t'))));
            if headline.ends_with("suppressing further errors") {
                log.is_cut_short = true;
            } else if is_count_of_warnings(headline) {
                continue;
            } else if headline.starts_with("OCLGRIND FATAL ERROR") {
                log.failure = Some(Failure::Fatal(lines.next().unwrap_or(headline).trim().into()));
                break;
            } else if let Some(message) = message(headline, &body) {
                log.messages.push(message);
            } else {
                log.failure = Some(Failure::NotUnderstood(headline.into()));
                break;
            }
        }
        log
    }
}

/// Oclgrind's compiler prints it in spite of `-w`.
fn is_count_of_warnings(line: &str) -> bool {
    matches!(line.split_once(' '), Some((_, "warning generated." | "warnings generated.")))
}

fn message(headline: &str, body: &[&str]) -> Option<Message> {
    let words = Vec::from_iter(headline.split([' ', '(', ')']).filter(|word| !word.is_empty()));
    let mistake = match words[..] {
        ["Invalid", access @ ("read" | "write"), "of", "size", size, "at", name, "memory", "address", at] =>
        {
            let (size, space, address) = (size.parse().ok()?, space(name)?, address(at)?);
            Mistake::OutOfBounds { is_write: access == "write", size, space, address }
        }
        ["Index", index, "exceeds", "static", "array", "size", length] => {
            Mistake::BadIndex { index: index.parse().ok()?, length: length.parse().ok()? }
        }
        ["Invalid", "write", "to", "read-only", "buffer"] => Mistake::WriteToReadOnly,
        ["Invalid", "read", "from", "write-only", "buffer"] => Mistake::ReadOfWriteOnly,
        [accesses, "data", "race", "at", name, "memory", "address", at] => {
            let is_between_writes = accesses == "Write-write";
            Mistake::Race { space: space(name)?, address: address(at)?, is_between_writes }
        }
        ["Work-group", "divergence", "detected", "barrier"] => {
            match body.iter().find_map(|line| line.strip_prefix("\tOnly ")) {
                Some(counts) => {
                    let (reached, rest) = counts.split_once(" out of ")?;
                    let of = rest.split(' ').next()?.parse().ok()?;
                    Mistake::MissedBarrier { reached: reached.parse().ok()?, of }
                }
                None => Mistake::DifferentBarriers,
            }
        }
        ["Work-group", "divergence", "detected", "async", "copy"] => Mistake::DifferentCopies,
        ["Work-item", "finished", "without", "waiting", "for", "events"] => Mistake::UnawaitedCopy,
        ["Invalid", "memory", .., "not", "aligned", "to", "the", "pointed", "type"] => {
            Mistake::Misaligned
        }
        ["Unaligned", "address", ..] => Mistake::Misaligned,
        _ => return None,
    };
    let sites = sites(body)?;
    let needed = if matches!(mistake, Mistake::Race { .. }) { 2 } else { 1 };
    (sites.len() >= needed).then_some(Message { mistake, sites })
}

fn space(name: &str) -> Option<Space> {
    match name {
        "global" | "constant" => Some(Space::Global),
        "local" => Some(Space::Local),
        "private" => Some(Space::Private),
        _ => None,
    }
}

fn address(text: &str) -> Option<u64> {
    u64::from_str_radix(text.strip_prefix("0x")?, 16).ok()
}

fn sites(body: &[&str]) -> Option<Vec<Site>> {
    const STARTS: [&str; 5] =
        ["Entity:", "First entity:", "Second entity:", "Work-group:", "Previous"];
    let mut sites: Vec<Site> = Vec::new();
    for line in body.iter().map(|line| &line[1..]) {
        if STARTS.iter().any(|start| line.starts_with(start)) {
            sites.push(Site::default());
        }
        let Some(site) = sites.last_mut() else { continue };
        if let Some(rest) = line.strip_prefix("At line ") {
            let (line, rest) = rest.split_once(" (column ")?;
            let (column, file) = rest.split_once(") of ")?;
            let (line, column) = (line.parse().ok()?, column.parse().ok()?);
            site.position = Some(Position { file: file.strip_suffix(':')?.into(), line, column });
        } else if !line.starts_with(' ') {
            site.work_item = site.work_item.or(triple(line, "Global("));
            site.group = site.group.or(triple(line, "Group(")).or(triple(line, "Work-group: ("));
        } else if site.instruction.is_empty() {
            // The next such line is from the source, but of the main file even for a header's line.
            site.instruction = line.trim().into();
        }
    }
    Some(sites)
}

fn triple(line: &str, start: &str) -> Option<[u64; 3]> {
    let numbers = line.split_once(start)?.1.split_once(')')?.0.split(',');
    numbers.map(|it| it.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const READ: &str = "\nInvalid read of size 4 at global memory address 0x1fffffffffffc
\tKernel: k
\tEntity: Global(9,1,0) Local(1,1,0) Group(2,0,0)
\t  %2 = load i32, i32 addrspace(1)* %arrayidx, align 4, !dbg !41
\tAt line 2 (column 9) of ./a b.h:
\t  At line 7 (column 7) of Global(7,7,7)
\t
";

    #[test]
    fn an_access_has_its_work_item_and_line_whatever_the_source_says() {
        let log = Log::parse(READ);
        let [Message { mistake, sites }] = &log.messages[..] else { panic!("{log:?}") };
        let (space, address) = (Space::Global, 0x1fffffffffffc);
        assert_eq!(*mistake, Mistake::OutOfBounds { is_write: false, size: 4, space, address });
        assert_eq!((sites[0].work_item, sites[0].group), (Some([9, 1, 0]), Some([2, 0, 0])));
        assert_eq!(
            sites[0].position,
            Some(Position { file: "./a b.h".into(), line: 2, column: 9 })
        );
        assert!(sites[0].is_load() && log.failure.is_none());
    }

    #[test]
    fn what_is_not_understood_is_never_clean() {
        let race = "Read-write data race at local memory address 0x10\n\tKernel: k\n";
        for text in ["Something new\n", race, &READ.replace("global", "generic")] {
            let log = Log::parse(&format!("{text}{READ}"));
            assert!(matches!(log.failure, Some(Failure::NotUnderstood(_))), "{log:?}");
            assert_eq!(log.messages, []);
        }
    }

    #[test]
    fn a_fatal_error_and_the_limit_are_told() {
        let log = Log::parse("\nOCLGRIND FATAL ERROR (a.cpp:1)\nUndefined external function: f\n");
        assert_eq!(log.failure, Some(Failure::Fatal("Undefined external function: f".into())));
        assert!(
            Log::parse("Oclgrind: 9 errors generated - suppressing further errors").is_cut_short
        );
    }
}
