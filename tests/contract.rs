//! The real back ends keep the contract that the fake desktop keeps in the engine's tests.

use lab::{Desktop, Form, run};

lab::on_both! {
    fn the_back_end_keeps_the_contract(desktop: &Desktop) {
        let mut form = Form::native(desktop);
        run(&mut desktop.example(desktop.pick("linux_contract", "windows_contract"))).success();
        assert_eq!(form.state()["City"], "Ab é");
    }
}
