//! The simulator's window. It belongs to the calling thread, as some systems demand, and the simulator runs on another.

use super::keyboard;
use crate::Picture;
use anyhow::{Result, anyhow, bail};
use dc_sim::Pad;
use miniquad::{
    Bindings, BufferLayout, BufferSource, BufferType, BufferUsage, EventHandler, KeyCode, KeyMods, PassAction,
    Pipeline, PipelineParams, RenderingBackend, ShaderMeta, ShaderSource, UniformBlockLayout, VertexAttribute,
    VertexFormat, window,
};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

const VERTEX_SHADER: &str = "#version 100
attribute vec2 corner;
varying highp vec2 texel;
void main() {
    gl_Position = vec4(corner, 0.0, 1.0);
    texel = vec2(0.5, -0.5) * corner + 0.5;
}";

const FRAGMENT_SHADER: &str = "#version 100
varying highp vec2 texel;
uniform sampler2D picture;
void main() { gl_FragColor = texture2D(picture, texel); }";

/// What the window and the simulator share.
#[derive(Default)]
pub(crate) struct Window(Mutex<State>);

#[derive(Default)]
struct State {
    picture: Option<Picture>,
    held: Vec<KeyCode>,
    /// Keys that went down since the last frame. A slow simulator must not miss a quick tap.
    tapped: Vec<KeyCode>,
    gamepad: Pad,
    is_closed: bool,
}

impl Window {
    /// Keeps a window open while `simulate` runs.
    pub(crate) fn open_for<T: Send>(title: String, simulate: impl FnOnce(Arc<Self>) -> Result<T> + Send) -> Result<T> {
        let shared = Arc::new(Self::default());
        std::thread::scope(|scope| {
            let simulator = scope.spawn(|| {
                let _closer = Closer(&shared);
                simulate(Arc::clone(&shared))
            });
            #[cfg(target_os = "linux")]
            scope.spawn(|| {
                let mut gamepad = super::gamepad::Gamepad::default();
                while !shared.is_closed() {
                    let pad = gamepad.read();
                    shared.state().gamepad = pad;
                    std::thread::sleep(Duration::from_millis(8));
                }
            });
            let shown = shared.display(title);
            drop(Closer(&shared));
            let result = simulator.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
            shown.and(result)
        })
    }

    fn display(self: &Arc<Self>, window_title: String) -> Result<()> {
        let mut settings = miniquad::conf::Conf {
            window_title,
            window_width: 640,
            window_height: 480,
            icon: None,
            ..Default::default()
        };
        settings.platform.linux_backend = miniquad::conf::LinuxBackend::X11WithWaylandFallback;
        let shared = Arc::clone(self);
        // The library reports a missing display or OpenGL by panicking.
        let this_thread = std::thread::current().id();
        let usual = Arc::new(panic::take_hook());
        let for_others = Arc::clone(&usual);
        panic::set_hook(Box::new(move |info| {
            if std::thread::current().id() != this_thread {
                for_others(info);
            }
        }));
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            miniquad::start(settings, move || Box::new(View::new(shared).expect("the shaders are valid")));
        }));
        panic::set_hook(Box::new(move |info| usual(info)));
        if outcome.is_err() {
            bail!("cannot open a window with OpenGL on this display; run with --headless");
        }
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn show(&self, picture: Picture) {
        self.state().picture = Some(picture);
    }

    /// The keyboard and the gamepad, as one controller.
    pub(super) fn pad(&self) -> Pad {
        let mut state = self.state();
        let mut down = std::mem::take(&mut state.tapped);
        down.extend(&state.held);
        let (keys, gamepad) = (keyboard::pad(&down), state.gamepad);
        Pad {
            buttons: keys.buttons | gamepad.buttons,
            stick: if keys.stick == Pad::default().stick { gamepad.stick } else { keys.stick },
            triggers: [0, 1].map(|side| keys.triggers[side].max(gamepad.triggers[side])),
        }
    }

    pub(super) fn is_closed(&self) -> bool {
        self.state().is_closed
    }
}

/// Tells the other threads to end, however this one does.
struct Closer<'a>(&'a Window);

impl Drop for Closer<'_> {
    fn drop(&mut self) {
        self.0.state().is_closed = true;
    }
}

struct View {
    shared: Arc<Window>,
    graphics: Box<dyn RenderingBackend>,
    pipeline: Pipeline,
    bindings: Bindings,
}

impl View {
    fn new(shared: Arc<Window>) -> Result<Self> {
        let mut graphics = window::new_rendering_backend();
        let corners = [[-1.0_f32, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        let indices = [0_u16, 1, 2, 0, 2, 3];
        let bindings = Bindings {
            vertex_buffers: vec![graphics.new_buffer(
                BufferType::VertexBuffer,
                BufferUsage::Immutable,
                BufferSource::slice(&corners),
            )],
            index_buffer: graphics.new_buffer(
                BufferType::IndexBuffer,
                BufferUsage::Immutable,
                BufferSource::slice(&indices),
            ),
            images: vec![graphics.new_texture_from_rgba8(1, 1, &[0, 0, 0, 255])],
        };
        let source = ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment: FRAGMENT_SHADER };
        let inputs =
            ShaderMeta { images: vec!["picture".into()], uniforms: UniformBlockLayout { uniforms: Vec::new() } };
        let shader = graphics.new_shader(source, inputs).map_err(|error| anyhow!("{error}"))?;
        let attributes = [VertexAttribute::new("corner", VertexFormat::Float2)];
        let pipeline =
            graphics.new_pipeline(&[BufferLayout::default()], &attributes, shader, PipelineParams::default());
        Ok(Self { shared, graphics, pipeline, bindings })
    }
}

impl EventHandler for View {
    fn update(&mut self) {
        let picture = self.shared.state().picture.take();
        match picture {
            Some(Picture { width, height, pixels }) => {
                let rgba: Vec<u8> = pixels.into_iter().flat_map(|[red, green, blue]| [red, green, blue, 255]).collect();
                self.graphics.texture_resize(self.bindings.images[0], width, height, Some(&rgba));
            }
            // Not every display makes us wait for its refresh.
            None => std::thread::sleep(Duration::from_millis(10)),
        }
        if self.shared.is_closed() {
            window::order_quit();
        }
    }

    fn draw(&mut self) {
        // Every video mode fills a 4:3 screen.
        let (width, height) = window::screen_size();
        let unit = (width / 4.0).min(height / 3.0);
        let [left, bottom, width, height] =
            [width / 2.0 - 2.0 * unit, height / 2.0 - 1.5 * unit, 4.0 * unit, 3.0 * unit].map(|length| length as i32);
        self.graphics.begin_default_pass(PassAction::clear_color(0.0, 0.0, 0.0, 1.0));
        self.graphics.apply_viewport(left, bottom, width, height);
        self.graphics.apply_pipeline(&self.pipeline);
        self.graphics.apply_bindings(&self.bindings);
        self.graphics.draw(0, 6, 1);
        self.graphics.end_render_pass();
        self.graphics.commit_frame();
    }

    fn key_down_event(&mut self, key: KeyCode, _: KeyMods, is_repeat: bool) {
        if key == KeyCode::Escape {
            window::order_quit();
        }
        let mut state = self.shared.state();
        if !state.held.contains(&key) {
            state.held.push(key);
        }
        if !is_repeat {
            state.tapped.push(key);
        }
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.shared.state().held.retain(|held| *held != key);
    }

    /// This is also how the library reports lost focus, after which no key is reported as released.
    fn window_minimized_event(&mut self) {
        self.shared.state().held.clear();
    }
}
