//! Somewhere for the engine to open a window.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

pub enum Screen {
    Real,
    /// An Xvfb server, which ends when this is dropped.
    Virtual {
        server: Child,
        display: String,
    },
}

impl Screen {
    pub fn open() -> Option<Self> {
        if super::has_display() {
            return Some(Self::Real);
        }
        let mut server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .ok()?;
        // The server prints the display number that it chose once it is ready.
        let number = server.stdout.take().and_then(|output| BufReader::new(output).lines().next()?.ok());
        let screen = Self::Virtual { server, display: format!(":{}", number.as_deref().unwrap_or_default()) };
        number.map(|_| screen)
    }

    pub fn show(&self, command: &mut Command) {
        if let Self::Virtual { display, .. } = self {
            command.env("DISPLAY", display);
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        if let Self::Virtual { server, .. } = self {
            // Both fail only when the server has already gone.
            let _ = server.kill();
            let _ = server.wait();
        }
    }
}
