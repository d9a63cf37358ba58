//! What saxpy weighs without OpenCL.

fn main() {
    let y = std::hint::black_box([1.0f32; 64]);
    assert!(y[63] == 1.0);
    println!("right");
}
