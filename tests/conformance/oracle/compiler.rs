//! Runs the target's C compiler.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const HEADERS: &str = "../../khronos-headers";

pub struct Compiler {
    tool: cc::Tool,
    out: PathBuf,
    headers: Vec<PathBuf>,
}

impl Compiler {
    /// Writes `headers.h`, which includes every header in the folder, whatever wrapper.h lists.
    pub fn new() -> Self {
        println!("cargo:rerun-if-changed=c\ncargo:rerun-if-changed={HEADERS}");
        let folder =
            fs::read_dir(Path::new(HEADERS).join("CL")).expect("no headers: run scripts/setup");
        let mut headers: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
        headers.sort();
        let tool = cc::Build::new().warnings(false).opt_level(1).debug(false).get_compiler();
        let compiler = Self { tool, out: env::var_os("OUT_DIR").unwrap().into(), headers };
        let mut text = String::from("#include \"prelude.h\"\n");
        for header in &compiler.headers {
            text += &format!("#include <CL/{}>\n", header.file_name().unwrap().display());
        }
        compiler.write("headers.h", &text);
        compiler
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        fs::write(self.out.join(name), text).unwrap();
        self.out.join(name)
    }

    pub fn header_texts(&self) -> String {
        self.headers.iter().map(|header| fs::read_to_string(header).unwrap()).collect()
    }

    /// The headers after preprocessing, with their macro definitions kept.
    pub fn preprocess(&self) -> String {
        let output = run(self.command().args(["-E", "-dD", "-xc"]).arg(self.out.join("headers.h")));
        String::from_utf8(output).unwrap()
    }

    /// The bytes of the object file that `source` compiles to.
    pub fn object(&self, source: &str) -> Vec<u8> {
        let object = self.out.join("facts.o");
        run(self.command().arg("-c").arg(self.write("facts.c", source)).arg("-o").arg(&object));
        fs::read(object).unwrap()
    }

    /// Builds the stubs as `libOpenCL.so.1`, which this package's tests get in place of the system's.
    pub fn link_stubs(&self, source: &str) {
        let library = self.out.join("libOpenCL.so.1");
        let mut command = self.command();
        command.args(["-shared", "-fPIC", "-Wl,-soname,libOpenCL.so.1", "c/support.c"]);
        run(command.arg(self.write("stubs.c", source)).arg("-o").arg(&library));
        // Not `rustc-link-search`, which Cargo would put on the library path of other packages' tests.
        let out = self.out.display();
        for argument in [
            format!("-L{out}"),
            format!("-Wl,--disable-new-dtags,-rpath,{out}"),
            "-l:libOpenCL.so.1".into(),
        ] {
            println!("cargo:rustc-link-arg={argument}");
        }
    }

    fn command(&self) -> Command {
        let mut command = self.tool.to_command();
        command
            .args(["-std=gnu11", "-ffreestanding", "-Ic", "-Ic/include", "-I", HEADERS, "-I"])
            .arg(&self.out);
        command
    }
}

fn run(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}
