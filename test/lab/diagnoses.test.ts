import { describeDiagnoses } from "./diagnoses.ts";

describeDiagnoses("5.82");
describeDiagnoses("5.87");
