export default async function (tandem) {

}