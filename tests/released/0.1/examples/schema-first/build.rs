fn main() {
    item_schema::generate_rust("schemas");
}
