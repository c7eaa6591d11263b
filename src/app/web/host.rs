//! What the page does for the program. web/host.js says what each means.

use wasm_bindgen::prelude::{Closure, wasm_bindgen};

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    #[wasm_bindgen(js_name = onNews)]
    pub fn on_news(wake: &Closure<dyn Fn()>);
    pub fn shown(summary: Option<String>);
    pub fn address() -> String;
    #[wasm_bindgen(js_name = takeNavigation)]
    pub fn take_navigation() -> Option<String>;
    #[wasm_bindgen(js_name = hasNavigated)]
    pub fn has_navigated() -> bool;
    #[wasm_bindgen(js_name = forgetLink)]
    pub fn forget_link();
    #[wasm_bindgen(js_name = readStored)]
    pub fn read_stored(key: &str) -> Option<String>;
    #[wasm_bindgen(js_name = writeStored)]
    pub fn write_stored(key: &str, text: &str) -> bool;
    #[wasm_bindgen(js_name = keepPage)]
    pub fn keep_page(state: &str);
    pub fn copy(text: &str);
    #[wasm_bindgen(js_name = copyImage)]
    pub fn copy_image(width: usize, height: usize, rgba: &[u8]);
    #[wasm_bindgen(js_name = takeCopied)]
    pub fn take_copied() -> Option<bool>;
    #[wasm_bindgen(js_name = openTab)]
    pub fn open_tab(address: &str) -> bool;
    #[wasm_bindgen(js_name = setFullscreen)]
    pub fn set_fullscreen(wanted: bool);
    #[wasm_bindgen(js_name = isFullscreen)]
    pub fn is_fullscreen() -> bool;
    pub fn pick();
    #[wasm_bindgen(js_name = takeFiles)]
    pub fn take_files() -> Vec<Arrival>;
    pub fn work(order: &str) -> Work;
    /// Only in a worker.
    pub fn report(fraction: f32);
}

#[wasm_bindgen]
extern "C" {
    /// A job in a worker.
    pub type Work;
    #[wasm_bindgen(method, getter)]
    pub fn fraction(this: &Work) -> f32;
    #[wasm_bindgen(method, getter)]
    pub fn bytes(this: &Work) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, getter)]
    pub fn fault(this: &Work) -> Option<String>;
    #[wasm_bindgen(method)]
    pub fn download(this: &Work, name: &str) -> bool;
    #[wasm_bindgen(method)]
    pub fn cancel(this: &Work);

    /// A file that was picked or dropped.
    pub type Arrival;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Arrival) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn bytes(this: &Arrival) -> Option<Vec<u8>>;
}
